#include "levykit/likelihood/apparent.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace levykit
