#include <gtest/gtest.h>

#include <cmath>

#include "levykit/bounds/bennett.hpp"
#include "levykit/bounds/poisson.hpp"
#include "levykit/bounds/sample_mean.hpp"
#include "levykit/core/error.hpp"

namespace levykit {
namespace {

template <class Event>
double poisson_chance(double mean, const Event& event) {
  double chance = 0;
  for (int count = 0; count < 3 * mean + 100; ++count)
    if (event(count)) chance += std::exp(count * std::log(mean) - mean - std::lgamma(count + 1.0));
  return chance;
}

TEST(Inequalities, MatchHighPrecisionValues) {
  EXPECT_NEAR(bennett_tail(4.9, 5), 0.1552592835, 1e-10);
  EXPECT_NEAR(published_lower_tail(4.9, 5), 0.01101169158, 1e-11);
  EXPECT_NEAR(kl_inverse(0.2, std::log(20) / 500), 0.2460757951, 1e-10);
  EXPECT_NEAR(empirical_bernstein_bound(0.6, 0.25, 3, 500, 0.05), 0.7124839542, 1e-10);
}

TEST(Inequalities, EdgeCases) {
  EXPECT_EQ(bennett_tail(0, 0), 1);
  EXPECT_EQ(bennett_tail(1, 0), 0);
  EXPECT_TRUE(std::isnan(published_lower_tail(6, 5)));
  EXPECT_DOUBLE_EQ(kl_inverse(0, 2), 1 - std::exp(-2));
  EXPECT_EQ(kl_inverse(1, 2), 1);
  EXPECT_THROW((void)poisson_deviation(1, 1, NAN), InputError);
  EXPECT_THROW((void)holdout_bound(4, 1, 3, 100, 0.05), InputError);
}

TEST(Inequalities, ThePrintedLowerTailFailsAndBennettsHolds) {
  const double exact = poisson_chance(10, [](int count) { return count > 19.5; });
  EXPECT_LT(10 * published_lower_tail(9.5, 10), exact);
  EXPECT_GT(bennett_tail(9.5, 10), exact);
}

TEST(Inequalities, HoldForExactPoissonLaws) {
  for (const double mean : {0.1, 3.0, 200.0}) {
    for (const double u : {0.5, 3.0, 8.0}) {
      const double deviation = poisson_deviation(std::sqrt(mean), 1, u);
      EXPECT_LE(poisson_chance(mean, [&](int count) { return count - mean >= deviation; }), std::exp(-u));
      EXPECT_LE(poisson_chance(mean, [&](int count) { return poisson_mean_bound(count, 1, u) < mean; }), std::exp(-u));
    }
  }
}

TEST(Inequalities, EpsilonIsAsPrintedOrTheBest) {
  EXPECT_NEAR(poisson_mean_bound(7, 2, 3, 0.4), 1.4 * (7 + (1 / 0.8 + 5.0 / 6) * 2 * 3), 1e-12);
  EXPECT_NEAR(projection_deviation(9, 2, 5, 100, 3, 0.5),
              (1.5 * 3 + std::sqrt(72) + (1.25 + 64) * std::sqrt(0.05) * 3) / 10, 1e-12);
  for (const double epsilon : {0.1, 0.5, 1.0, 3.0}) {
    EXPECT_LE(poisson_mean_bound(7, 2, 3), poisson_mean_bound(7, 2, 3, epsilon));
    EXPECT_LE(projection_deviation(9, 2, 5, 100, 3), projection_deviation(9, 2, 5, 100, 3, epsilon));
  }
}

TEST(Inequalities, TheSampleSizeReachesTheGap) {
  for (const double variance : {0.01, 0.5, 2.25}) {
    const auto count = static_cast<std::int64_t>(holdout_sample_size(0.05, variance, 3, 0.05));
    EXPECT_LE(holdout_bound(1.5, variance, 3, count, 0.05), 1.55);
    EXPECT_GT(holdout_bound(1.5, variance, 3, count * 9 / 10, 0.05), 1.55);
  }
}

}  // namespace
}  // namespace levykit
