#include "levykit/risk/risk.hpp"

#include <gtest/gtest.h>

#include "levykit/simulate/simulate.hpp"

namespace levykit {
namespace {

TEST(Risk, OfSteadyDataIsThatOfItsModel) {
  const Model model = Model::parse("nig:alpha=150,beta=-20,delta=0.015");
  const Buffer prices = simulate(model, {.n = 3000, .seed = 1}).prices();
  const Risk found = risk(Observations{.values = prices.span()}, {.horizon = {1, 3}, .backtest = true});
  const Risk truth = risk(model, {.horizon = {1, 3}});
  for (const std::size_t horizon : {0, 1})
    EXPECT_NEAR(found.measures[2 + horizon].var.value / truth.measures[horizon].var.value, 1, 0.12);
  EXPECT_NEAR(found.backtest->scores.front().breach_rate, 0.01, 0.006);
}

TEST(Risk, OfClaimsIsThatOfTheirModel) {
  const Model model = Model::parse("exponential:rate=200,scale=3");
  const Buffer claims = simulate(model, {.duration = 20, .seed = 1, .kind = Kind::events}).jump_sizes;
  const Risk found = risk(Observations{.values = claims.span()}, {.series = {.kind = Kind::events, .duration = 20}});
  EXPECT_NEAR(found.var.value / risk(model).var.value, 1, 0.07);
  EXPECT_LT(found.expected.front().total.lower, 600);
  EXPECT_GT(found.expected.front().total.upper, 600);
}

}  // namespace
}  // namespace levykit
