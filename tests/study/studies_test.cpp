#include "levykit/study/studies.hpp"

#include <gtest/gtest.h>

namespace levykit {
namespace {

/// Report pages rely on this shape.
TEST(Studies, EveryColumnFillsItsTableAndEveryCurveItsPoints) {
  const Model model = Model::parse("kou:rate=5,p_up=0.3,eta_up=3,eta_down=2,sigma=0.1");
  const StudyRuns few{10};
  for (const Study& study :
       {study_risk(model, {.runs = few, .cells = {1, 3}}),
        study_oracle(model, {.runs = few, .jumps = {5, 50}, .c = {2}, .max_cells = 2}),
        study_rate(model, {.runs = few, .jumps = {50, 500}}), study_discrete(model, {.runs = few, .steps = {4, 64}}),
        study_concentration(model, {.runs = few, .jumps = 2}), study_coverage(model, {.runs = few, .steps = {0}}),
        study_pac(model, {.runs = few, .n = 3})}) {
    SCOPED_TRACE(study.name);
    EXPECT_FALSE(study.tables.empty() || study.verdicts.empty() || study.figures.empty());
    for (const StudyTable& table : study.tables) {
      for (const StudyColumn& column : table.columns) {
        EXPECT_EQ(column.values.size(), table.labels.size());
        EXPECT_TRUE(column.errors.empty() || column.errors.size() == column.values.size());
      }
    }
    for (const StudyFigure& figure : study.figures) {
      for (const StudyCurve& curve : figure.curves) {
        EXPECT_EQ(curve.y.size(), curve.x.size());
        EXPECT_TRUE(curve.errors.empty() || curve.errors.size() == curve.y.size());
      }
    }
  }
}

}  // namespace
}  // namespace levykit
