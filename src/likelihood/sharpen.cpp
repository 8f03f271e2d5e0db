#include "likelihood/sharpen.hpp"

#include <algorithm>
#include <cmath>

#include "likelihood/spline_basis.hpp"

namespace levykit::likelihood {

void sharpen_step(const SideJumps& jumps, double low, double high, double height, DensityCurve& curve) {
  constexpr int parts = 128;
  const double first = curve.interpolate(curve.log_densities, low);
  const double last = curve.interpolate(curve.log_densities, high) - height;
  const double error = std::max(curve.interpolate(curve.errors, low), curve.interpolate(curve.errors, high));
  const auto size = [&](double part) { return std::lerp(low, high, part / parts); };
  const auto smooth = [&](double part) { return std::lerp(first, last, part / parts); };

  // The log-likelihood of the step being in the middle of each part.
  std::vector<double> evidence(parts);
  double expected = 0;
  for (int part = parts; part-- > 0;) {
    const double middle = size(part + 0.5);
    const double own =
        jumps.duration * jumps.visibility.at(middle) * std::exp(smooth(part + 0.5)) * (high - low) / parts;
    evidence[part] =
        (height * jumps.tail.beyond(middle) - std::expm1(height) * (expected + own / 2)) / jumps.dispersion;
    expected += own;
  }
  const std::vector<double> shares = weights_of(std::move(evidence)).shares;

  const auto begin = std::ranges::upper_bound(curve.sizes, low) - curve.sizes.begin();
  const auto end = std::ranges::lower_bound(curve.sizes, high) - curve.sizes.begin();
  std::array<std::vector<double>, 3> inner;
  double passed = 0;
  for (int part = 1; part < parts; ++part) {
    const double before = part > 1 ? passed - shares[part - 2] : 0;
    passed += shares[part - 1];
    // The root of the density is averaged, and the error covers both levels wherever the step may be.
    const double rise = 2 * std::log1p(std::min(passed, 1.0) * std::expm1(height / 2));
    const bool in_doubt = passed + shares[part] > 0.005 && before < 0.995;
    inner[0].push_back(size(part));
    inner[1].push_back(smooth(part) + rise);
    inner[2].push_back(error + (in_doubt ? std::max(std::abs(rise), std::abs(height - rise)) / 3 : 0));
  }
  const auto* replacement = inner.data();
  for (auto* column : {&curve.sizes, &curve.log_densities, &curve.errors}) {
    column->insert(column->erase(column->begin() + begin, column->begin() + end), replacement->begin(),
                   replacement->end());
    ++replacement;
  }
}

}  // namespace levykit::likelihood
