#include "numerics/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "numerics/special.hpp"
#include "support/every_target.hpp"

namespace levykit::numerics {
namespace {

template <class Cdf>
void expect_law(std::vector<double> draws, const Cdf& cdf) {
  std::ranges::sort(draws);
  double distance = 0;
  for (std::size_t i = 0; i < draws.size(); i += 10)
    distance = std::max(distance, std::abs(cdf(draws[i]) - (i + 0.5) / draws.size()));
  EXPECT_LT(distance * std::sqrt(draws.size()), 2);
}

TEST(RandomStream, IsPhilox) {
  testing::on_every_target([] {
    std::vector<double> draws(64);
    RandomStream(0xF'FFFF'FFF1, 0x3'0000'0002).fill_uniform(draws);
    for (std::uint32_t k = 0; k < 32; ++k) {
      const auto words = r123::Philox4x32()({{k, 0, 2, 3}}, {{0xFFFF'FFF1, 0xF}});
      for (const int half : {0, 1}) {
        const std::uint64_t bits = std::uint64_t{words[2 * half]} << 32 | words[2 * half + 1];
        EXPECT_EQ(draws[k + 32 * half], ((bits >> 12) + 0.5) * 0x1p-52);
      }
    }
  });
}

TEST(RandomStream, FillsFollowTheirLaws) {
  testing::on_every_target([] {
    RandomStream random(1);
    std::vector<double> draws(20'011);
    random.fill_normal(draws);
    expect_law(draws, normal_cdf);
    for (const double shape : {0.1, 1.0, 40.0}) {
      random.fill_gamma(shape, draws);
      expect_law(draws, [&](double x) { return gamma_cdf(shape, x); });
    }
    random.fill_inverse_gaussian(0.5, draws);
    expect_law(draws, [](double x) {
      return normal_cdf((x - 1) / std::sqrt(2 * x)) + std::numbers::e * normal_cdf(-(x + 1) / std::sqrt(2 * x));
    });
    random.fill_stable(0.5, 1, draws);
    expect_law(draws, [](double x) { return 2 * normal_cdf(-1 / std::sqrt(x)); });
    random.fill_stable(1, 0, draws);
    expect_law(draws, [](double x) { return 0.5 + std::atan(x) / std::numbers::pi; });
  });
}

TEST(RandomStream, SingleDrawsFollowTheirLaws) {
  RandomStream random(2);
  std::vector<double> draws(50'000);
  for (const double mean : {0.3, 9.0, 12.0, 3000.0}) {
    std::ranges::generate(draws, [&] { return random.gamma(mean); });
    expect_law(draws, [&](double x) { return gamma_cdf(mean, x); });
    // Spreading each count over its own share of probability makes it uniform.
    std::ranges::generate(draws, [&] {
      const double count = random.poisson(mean);
      return std::lerp(count > 0 ? gamma_survival(count, mean) : 0, gamma_survival(count + 1, mean), random.uniform());
    });
    expect_law(draws, [](double u) { return u; });
  }
}

}  // namespace
}  // namespace levykit::numerics
