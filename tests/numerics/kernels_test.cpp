#include "numerics/kernels.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "numerics/scoring.hpp"
#include "support/every_target.hpp"

namespace levykit::numerics {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

std::vector<double> uniform_numbers(std::size_t count, double low, double high) {
  std::mt19937_64 engine(count);
  std::vector<double> numbers(count);
  for (double& number : numbers) number = std::uniform_real_distribution(low, high)(engine);
  return numbers;
}

TEST(Kernels, ElementwiseOnesMatchTheStandardLibraryAtAnyLength) {
  testing::on_every_target([] {
    for (const std::size_t count : {1, 7, 8, 61}) {
      const std::vector<double> numbers = uniform_numbers(count, 1e-3, 30);
      std::vector<double> logs = numbers;
      std::vector<double> exps = numbers;
      log_in_place(logs);
      exp_in_place(exps);
      for (std::size_t i = 0; i < count; ++i) {
        EXPECT_NEAR(logs[i], std::log(numbers[i]), 1e-14);
        EXPECT_NEAR(exps[i] / std::exp(numbers[i]), 1, 1e-14);
      }
      const Extent extent = extent_of(numbers);
      EXPECT_EQ(extent.least, std::ranges::min(numbers));
      EXPECT_EQ(extent.most, std::ranges::max(numbers));
      EXPECT_NEAR(extent.sum, std::accumulate(numbers.begin(), numbers.end(), 0.0), 1e-11);
    }
  });
}

TEST(Kernels, ProductsMatchDirectSums) {
  testing::on_every_target([] {
    constexpr std::size_t count = 7;
    constexpr std::size_t length = 29;
    const std::vector<double> data = uniform_numbers(count * length, -1, 1);
    const std::vector<double> weights = uniform_numbers(length, 0, 1);
    std::vector<double> plain(count * count);
    std::vector<double> weighted(count * count);
    std::vector<double> combined(length);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t k = 0; k < length; ++k) {
        combined[k] += weights[i] * data[i * length + k];
        for (std::size_t j = 0; j < count; ++j) {
          plain[i * count + j] += data[i * length + k] * data[j * length + k];
          weighted[i * count + j] += weights[k] * data[i * length + k] * data[j * length + k];
        }
      }
    }
    const Vectors vectors{data.data(), count, length};
    std::vector<double> out(count * count);
    dot_products(vectors, vectors, out.data());
    EXPECT_THAT(out, Pointwise(DoubleNear(1e-13), plain));
    weighted_gram(vectors, weights.data(), out.data());
    EXPECT_THAT(out, Pointwise(DoubleNear(1e-13), weighted));
    dot_products_at(data.data() + length, std::array{-29, 58}, vectors, out.data());
    EXPECT_NEAR(out[count + 2], plain[3 * count + 2], 1e-13);
    out.resize(length);
    combine(vectors, weights.data(), out.data());
    EXPECT_THAT(out, Pointwise(DoubleNear(1e-13), combined));
  });
}

TEST(Kernels, LegendreSumsMatchTheStandardLibrary) {
  testing::on_every_target([] {
    const std::vector<double> positions = uniform_numbers(43, 0.25, 0.75);
    std::vector<double> sums(21);
    add_legendre_sums(positions, 0.25, 4, sums.size(), sums.data());
    for (unsigned degree = 0; degree < sums.size(); ++degree) {
      double direct = 0;
      for (const double position : positions) direct += std::legendre(degree, 4 * position - 2);
      EXPECT_NEAR(sums[degree], direct, 1e-12);
    }
  });
}

TEST(Scoring, ANormalMeanHasItsExactPosteriorAndEvidence) {
  const auto likelihood = [](std::span<const double> mean, Score& score) {
    score = {-2 * (mean[0] - 3) * (mean[0] - 3), {-4 * (mean[0] - 3)}, {4}};
  };
  const Maximum top = maximize(likelihood, {50}, {{1}, {1}});
  EXPECT_TRUE(top.converged);
  EXPECT_NEAR(top.parameters[0], 2.6, 1e-12);
  EXPECT_NEAR(top.log_evidence, -4 / (2 * 1.25) - std::log(5.0) / 2, 1e-12);
}

}  // namespace
}  // namespace levykit::numerics
