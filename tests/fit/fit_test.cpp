#include "levykit/fit/fit.hpp"

#include <gtest/gtest.h>

#include "levykit/simulate/simulate.hpp"

namespace levykit {
namespace {

TEST(Fit, RanksTheTrueFamilyFirst) {
  const Model model = Model::parse("merton:rate=20,mean=-0.04,sd=0.01,sigma=0.1");
  const Buffer prices = simulate(model, {.n = 4000, .step = 0.004, .seed = 1}).prices();
  const Fit result = fit({.values = prices.span()}, {.series = {.step = 0.004}, .family = {"nig", "merton", "vg"}});
  ASSERT_EQ(result.family, "merton");
  for (const FittedParameter& parameter : result.parameters)
    EXPECT_NEAR(parameter.value, model.parameters().at(parameter.name), 3.5 * parameter.standard_error);
}

TEST(Fit, TakesEventsOfBothSigns) {
  const Model model = Model::parse("vg:c=100,g=2,m=5");
  const Buffer sizes = simulate(model, {.duration = 10, .seed = 1, .above = 0.01}).jump_sizes;
  for (const FitMethod method : {FitMethod::likelihood, FitMethod::least_squares}) {
    const Fit result = fit({.values = sizes.span()},
                           {.series = {.kind = Kind::events, .duration = 10}, .family = {"vg"}, .method = method});
    for (const auto& [name, value, error, lower, upper] : result.parameters)
      EXPECT_NEAR(value / model.parameters().at(name), 1, 0.12) << name;
  }
}

}  // namespace
}  // namespace levykit
