#include "numerics/fft.hpp"

#include <numbers>
#include <vector>

#include "numerics/random.hpp"
#include "support/every_target.hpp"

namespace levykit::numerics {
namespace {

using Complex = std::complex<double>;

Complex direct_sum(const std::vector<Complex>& values, std::size_t k) {
  Complex sum;
  for (std::size_t j = 0; j < values.size(); ++j)
    sum += values[j] * std::polar(1.0, -2 * std::numbers::pi * (j * k % values.size()) / values.size());
  return sum;
}

TEST(Fft, MatchesTheDirectSumAndInverts) {
  testing::on_every_target([] {
    RandomStream random(1);
    for (const std::size_t size : {2, 4, 8, 32, 256}) {
      std::vector<double> reals(size);
      random.fill_normal(reals);
      std::vector<Complex> values;
      for (const double real : reals) values.emplace_back(real, random.normal());
      std::vector<Complex> transformed = values;
      fft(transformed);
      for (std::size_t k = 0; k < size; ++k) EXPECT_LT(std::abs(transformed[k] - direct_sum(values, k)), 1e-12);
      inverse_fft(transformed);
      for (std::size_t k = 0; k < size; ++k) EXPECT_LT(std::abs(transformed[k] - values[k]), 1e-14);

      std::vector<Complex> spectrum(size / 2 + 1);
      real_fft(reals, spectrum);
      for (std::size_t k = 0; k <= size / 2; ++k)
        EXPECT_LT(std::abs(spectrum[k] - direct_sum({reals.begin(), reals.end()}, k)), 1e-12);
      std::vector<double> restored(size);
      inverse_real_fft(spectrum, restored);
      for (std::size_t k = 0; k < size; ++k) EXPECT_NEAR(restored[k], reals[k], 1e-14);
    }
  });
}

}  // namespace
}  // namespace levykit::numerics
