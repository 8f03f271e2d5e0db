#include "levykit/likelihood/apparent.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "numerics/fft.hpp"
#include "numerics/steps.hpp"

namespace levykit {

Visibility with_noise(const Visibility& visibility, double deviations, const DensityCurve& seen) {
  if (visibility.thresholds.empty() || seen.sizes.empty()) return visibility;
  Visibility apparent{visibility.thresholds};
  for (const double size : numerics::geometric_steps(seen.sizes.front() / 1.05, seen.sizes.back(), 1.1))
    apparent.thresholds.push_back(size);
  std::ranges::sort(apparent.thresholds);
  std::size_t passed = 0;
  double share = 0;
  double variance = 0;
  for (const double size : apparent.thresholds) {
    for (; passed < visibility.thresholds.size() && visibility.thresholds[passed] <= size; ++passed) {
      variance += (visibility.shares[passed] - share) * std::pow(visibility.thresholds[passed] / deviations, 2);
      share = visibility.shares[passed];
    }
    // Noise of one deviation either way is the two-point Gauss rule.
    const double noise = share > 0 ? std::sqrt(variance / share) : 0;
    const double blur = (seen.density(size - noise) + seen.density(size + noise)) / (2 * seen.density(size));
    const bool inside = size - noise >= seen.sizes.front() || !seen.bounded;
    apparent.shares.push_back(share * (inside && std::isfinite(blur) ? std::clamp(blur, 1.0, 1.3) : 1));
  }
  return apparent;
}

std::array<Visibility, 2> with_coincidences(const std::array<DensityCurve, 2>& seen, double step) {
  constexpr int size = 4096;
  constexpr int reach = size / 3;
  const auto rate = [&](int side, double magnitude) {
    return seen[side].sizes.empty() ? 0 : seen[side].rate_beyond(std::max(magnitude, seen[side].sizes.front()));
  };
  const double total = rate(0, 0) + rate(1, 0);
  // Far out in a heavy tail a move is one jump, and needs no correction.
  double far = 0;
  for (const DensityCurve& curve : seen) {
    if (curve.sizes.empty()) continue;
    const auto common = std::ranges::partition_point(curve.rates, [&](double beyond) { return beyond > 0.1 * total; }) -
                        curve.rates.begin();
    far = std::max(
        far, std::min(curve.sizes.back(), 30 * curve.sizes[std::min<std::size_t>(common, curve.sizes.size() - 1)]));
  }
  const double width = far / reach;
  const auto index = [&](int side, int cell) { return side == 0 ? (size - cell) % size : cell; };
  std::vector<double> moves(size);
  for (int side = 0; side < 2; ++side)
    for (int cell = 0; cell <= reach; ++cell)
      moves[index(side, cell)] += step * (rate(side, (cell - 0.5) * width) - rate(side, (cell + 0.5) * width));

  // Each round divides the moves by what the present jumps would make of themselves.
  const double still = std::max(1 - step * total, 0.05);
  std::vector<double> ratios(size, 1);
  std::vector<double> jumps(size);
  std::vector<double> made(size);
  std::vector<std::complex<double>> spectrum(size / 2 + 1);
  for (int round = 0; round < 6; ++round) {
    for (int i = 0; i < size; ++i) jumps[i] = moves[i] / ratios[i];
    numerics::real_fft(jumps, spectrum);
    for (auto& term : spectrum) term = still * (std::exp(term) - 1.0);
    numerics::inverse_real_fft(spectrum, made);
    for (int i = 0; i < size; ++i) ratios[i] = jumps[i] > 1e-13 ? std::clamp(made[i] / jumps[i], still, 3.0) : 1;
  }

  std::array<Visibility, 2> apparent;
  for (int side = 0; side < 2; ++side) {
    for (int cell = 0; cell < reach; cell += 1 + cell / 100) {
      apparent[side].thresholds.push_back(cell * width);
      apparent[side].shares.push_back(ratios[index(side, cell + 1)]);
    }
  }
  return apparent;
}

}  // namespace levykit
