#include "numerics/size_at_level.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "numerics/roots.hpp"

namespace levykit::numerics {

std::optional<double> size_at_level(const std::function<double(double)>& falling, double level) {
  // On log scales a power law is a line, and the root takes few steps.
  const auto excess = [&](double log_size) {
    return std::clamp(std::log(falling(std::exp(log_size)) / level), -50.0, 50.0);
  };
  constexpr double farthest = 300;
  const double direction = excess(0) > 0 ? 1 : -1;
  for (double near = 0, stride = 2; std::abs(near) < farthest; stride *= 1.5) {
    const double far = std::clamp(near + direction * stride, -farthest, farthest);
    if (direction * excess(far) <= 0)
      return std::exp(find_root(excess, std::min(near, far), std::max(near, far), 1e-12));
    near = far;
  }
  require(direction < 0, "the process moves by more than 1e130 in this time; rescale it");
  return {};
}

}  // namespace levykit::numerics
