#include "likelihood/lattice_kernels.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "support/every_target.hpp"

namespace levykit::likelihood {
namespace {

TEST(LatticeKernels, ANormalLawAndItsDerivativesMatchDifferencesOfItsDensity) {
  testing::on_every_target([] {
    constexpr std::size_t points = 256;
    constexpr double change = 1e-6;
    for (const double own : {1e-4, 3.0, 200.0, 1e4}) {
      std::vector<double> laws(4 * points);
      add_normal({128.7, own + 0.64, 0.3, own, -2}, laws);
      for (std::size_t i = 0; i < points; ++i) {
        const auto mass = [&](double shift, double log_volatility) {
          const double variance = own * std::exp(2 * log_volatility) + 0.64;
          return 0.3 * std::exp(-std::pow(static_cast<double>(i) - 128.7 - shift, 2) / (2 * variance)) /
                 std::sqrt(2 * std::numbers::pi * variance);
        };
        const double widening = (mass(0, change) - mass(0, -change)) / (2 * change);
        EXPECT_NEAR(laws[i], mass(0, 0), 1e-11 * mass(0, 0) + 1e-16);
        EXPECT_NEAR(laws[points + i], (mass(change, 0) - mass(-change, 0)) / (2 * change), 1e-8);
        EXPECT_NEAR(laws[2 * points + i], widening, 1e-8);
        EXPECT_NEAR(laws[3 * points + i], -2 * widening, 1e-8);
      }
    }
  });
}

TEST(LatticeKernels, ComplexExponentialsMatchTheStandardLibrary) {
  testing::on_every_target([] {
    std::vector<std::complex<double>> exponents;
    for (int k = 0; k < 37; ++k) exponents.emplace_back(-0.05 * k * k, 30 * std::sin(k));
    std::vector<std::complex<double>> out(exponents.size());
    exponentiate(exponents, 1.3, out.data());
    for (std::size_t k = 0; k < out.size(); ++k)
      EXPECT_LT(std::abs(out[k] / std::exp(1.3 * exponents[k]) - 1.0), 1e-13);
  });
}

}  // namespace
}  // namespace levykit::likelihood
