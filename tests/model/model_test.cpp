#include "levykit/model/model.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "levykit/core/error.hpp"
#include "levykit/model/law.hpp"

namespace levykit {
namespace {

TEST(Model, IntegratesAsItsMomentsSay) {
  for (const char* text :
       {"stable:alpha=1.9,c_down=1,c_up=2", "nig:alpha=1,beta=0.5,delta=1", "merton:rate=2,mean=5,sd=0.01",
        "pareto:rate=1,alpha=2.1,minimum=1", "listed:sizes=1;3,rates=2;1"}) {
    const Model model = Model::parse(text);
    for (const auto& [low, high] : {std::pair{0.0, 1.0}, {0.0, 1e-30}, {0.7, 7.0}, {1e-40, 1e40}}) {
      const double expected = model.moment(Side::up, 2, low, high);
      EXPECT_NEAR(model.integrate(
                      Side::up, [](double x) { return x * x; }, low, high),
                  expected, 1e-10 * expected + 1e-290)
          << text;
    }
    const double expected = model.moment(Side::up, 1.8, 1);
    EXPECT_NEAR(model.integrate(
                    Side::up, [](double x) { return std::pow(x, 1.8); }, 1),
                expected, 1e-10 * expected + 1e-290)
        << text;
  }
}

TEST(Model, CountsAListedSizeAtTheUpperEndOnly) {
  const Model model = Model::listed({-1, 1, 3}, {5, 2, 1});
  EXPECT_EQ(model.moment(2, 0, 1), 7);
  EXPECT_EQ(model.tail_mass(Side::up, 1), 1);
  EXPECT_EQ(model.largest_jump(), 3);
  EXPECT_FALSE(model.is_symmetric());
}

TEST(Model, TabulatesAPowerLawExactly) {
  const Model table =
      Model::tabulated({}, {{1, 10}, {std::log(3.0), std::log(3.0) - 2.5 * std::log(10.0)}, {{0, 2.5}}});
  const Model pareto = Model::parse("pareto:rate=2,alpha=1.5,minimum=1");
  EXPECT_NEAR(table.mean(), 6, 1e-11);
  EXPECT_NEAR(table.tail_mass(Side::up, 4), 0.25, 1e-13);
  EXPECT_EQ(table.density(0.99), 0);
  EXPECT_NEAR(Law(table, 10).quantile(0.99), Law(pareto, 10).quantile(0.99), 1e-6);
  EXPECT_THROW(std::ignore = Model::tabulated({}, {{1, 1}, {0, 0}}), InputError);
  EXPECT_THROW(std::ignore = Model::tabulated({}, {{1, 2}, {0, 0}, {{0, 1}}}), InputError);
}

TEST(Model, TakesAnotherDiffusionAndDrift) {
  const Model model = Model::parse("gamma:shape=2,scale=1,sigma=3 + vg:c=1,g=2,m=3,sigma=4,drift=1e+1");
  EXPECT_DOUBLE_EQ(model.sigma(), 5);
  EXPECT_DOUBLE_EQ(model.mean(), 12);
  EXPECT_DOUBLE_EQ(model.with(1, -2).sigma(), 1);
  EXPECT_DOUBLE_EQ(model.with(1, -2).mean(), -2);
  EXPECT_EQ(Model::parse(model.description()).exponent(2), model.exponent(2));
}

TEST(Law, OfTheStillProcessIsAPoint) {
  const Law law(Model().with(0, 2), 3);
  EXPECT_EQ(law.quantile(0.3), 6);
  EXPECT_EQ(law.cdf(5.9), 0);
  EXPECT_EQ(law.mean_distance(1), 5);
}

}  // namespace
}  // namespace levykit
