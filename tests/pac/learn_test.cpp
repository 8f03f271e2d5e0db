#include "levykit/pac/learn.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "numerics/random.hpp"
#include "pac/solver.hpp"
#include "support/every_target.hpp"

namespace levykit {
namespace {

/// With one constant feature, the best weight is a quantile or, for a wide knee, the mean.
TEST(Solver, FindsQuantilesAndMeansOnEveryTarget) {
  std::vector<double> y(3001);
  numerics::RandomStream(1).fill_exponential(y);
  const std::vector<double> ones(y.size(), 1);
  const pac::Sample sample{{ones}, y};
  std::vector<double> sorted = y;
  std::ranges::sort(sorted);
  testing::on_every_target([&] {
    EXPECT_NEAR(pac::minimize_risk(sample, {}, HUGE_VAL)[0], sorted[1500], 1e-6);
    EXPECT_NEAR(pac::minimize_risk(sample, {-0.1, 0.9}, HUGE_VAL)[0], sorted[2700], 1e-6);
    EXPECT_NEAR(pac::minimize_risk(sample, {-100, 100, 1}, HUGE_VAL)[0], pac::mean_of(y), 1e-8);
    EXPECT_NEAR(pac::minimize_risk(sample, {}, 0.25)[0], 0.25, 1e-8);
  });
}

TEST(Learn, LeavesOutNightsAndKeepsTheLastOfTiedRows) {
  numerics::RandomStream random(2);
  std::vector<double> times;
  std::vector<double> x{0};
  std::vector<double> y{0};
  for (int day = 4; day < 9; ++day) {
    for (int minute = 600; minute <= 900; ++minute) {
      times.push_back(day * seconds_per_day + 60.0 * minute);
      const double move = random.normal();
      x.push_back(x.back() + move);
      y.push_back(y.back() + 3 * move + (minute == 600 ? 1000 : 0));
    }
  }
  times.insert(times.begin(), times.front());
  const Predictor fit = learn({.target = {y, times, TimeAxis::timestamps}, .features = {x}}, {.kind = Kind::levels});
  EXPECT_EQ(fit.input.ties, 1);
  EXPECT_EQ(fit.training_rows + fit.certifying_rows, 5 * 300);
  EXPECT_EQ(fit.warnings.at(0).code, "closed_hours");
  EXPECT_NEAR(fit.weights.at(0), 3, 1e-9);
  EXPECT_LT(fit.unclipped_risk, 1e-9);
}

}  // namespace
}  // namespace levykit
