#include "levykit/likelihood/curve.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/quadrature.hpp"

namespace levykit {
namespace {

/// The integral over a stretch of log |x| of a function whose log is linear there, from its values at the ends.
double exponential_area(double first, double last, double width) {
  const double change = last / first - 1;
  return width * (std::abs(change) < 1e-6 || !std::isfinite(change) || last == 0
                      ? (first + last) / 2
                      : (last - first) / std::log(last / first));
}

/// ∫ exp(-rate (t - from)) (t / from)^-power dt beyond `from`.
double tail_area(double from, double rate, double power) {
  if (rate == 0) return from / (power - 1);
  const auto integrand = [&](double y) { return std::exp((1 - power) * y - rate * from * std::expm1(y)); };
  const double width = std::min(4.0, 6 / (std::max(power - 1, 0.0) + rate * from));
  double area = 0;
  for (int panel = 0; panel < 50 && integrand(panel * width) > 1e-9; ++panel)
    area += numerics::gauss(integrand, panel * width, (panel + 1) * width);
  return from * area;
}

/// Past the largest move a fit is steered by its prior alone, and may flatten. So there the density must fall at least
/// as the power that it has on average over the last 20 jumps, and fast enough to expect one more jump at most, as any
/// new sample would. Returns that power.
double hold_down_beyond(DensityCurve& curve, double largest, double duration) {
  // The knot just past it may stand for the cell that it is in.
  largest = *std::ranges::lower_bound(curve.sizes, largest);
  const std::size_t first_past = std::ranges::upper_bound(curve.sizes, largest) - curve.sizes.begin();
  const double at_largest = curve.interpolate(curve.log_densities, largest);
  std::size_t from = first_past - 1;
  for (double count = 0; from > 0 && count < 20; --from)
    count += duration * std::exp(curve.log_densities[from]) * (curve.sizes[from] - curve.sizes[from - 1]);
  const double mean_power = curve.sizes[from] < largest
                                ? (curve.log_densities[from] - at_largest) / std::log(largest / curve.sizes[from])
                                : 0;
  const double power = std::max({mean_power, 1 + duration * largest * std::exp(at_largest), 1.5});
  for (std::size_t i = first_past; i < curve.sizes.size(); ++i)
    curve.log_densities[i] =
        std::min(curve.log_densities[i], at_largest - std::min(power * std::log(curve.sizes[i] / largest), 100.0));
  return std::min(power, 1e6);
}

}  // namespace

void DensityCurve::complete(double largest, double duration) {
  rates.assign(sizes.size(), 0);
  if (sizes.empty()) return;
  // Far below any rate that could matter, and safe from underflow.
  const double lowest = std::ranges::max(log_densities) - 400;
  for (double& log_density : log_densities) log_density = std::max(log_density, lowest);
  const double last = sizes.back();
  if (!bounded) {
    const double least_power = hold_down_beyond(*this, std::clamp(largest, sizes.front(), last), duration);
    // The tempered power through three points of the last stretch, kept decreasing and integrable.
    const double ratio = std::min(2.0, std::pow(last / sizes.front(), 0.25));
    const double middle = interpolate(log_densities, last / ratio);
    const double outer_fall = middle - log_densities.back();
    const double inner_fall = interpolate(log_densities, last / ratio / ratio) - middle;
    const double outer_width = last * (1 - 1 / ratio);
    tail_rate = std::max(0.0, (outer_fall - inner_fall) / (outer_width * (1 - 1 / ratio)));
    tail_power = std::max((outer_fall - tail_rate * outer_width) / std::log(ratio), least_power - tail_rate * last);
    rates.back() = std::exp(log_densities.back()) * tail_area(last, tail_rate, tail_power);
  }
  double outer = last * std::exp(log_densities.back());
  for (std::size_t i = sizes.size() - 1; i-- > 0;) {
    const double inner = sizes[i] * std::exp(log_densities[i]);
    rates[i] = rates[i + 1] + exponential_area(inner, outer, std::log(sizes[i + 1] / sizes[i]));
    outer = inner;
  }
}

double DensityCurve::interpolate(const std::vector<double>& column, double magnitude) const {
  const std::size_t next = std::ranges::upper_bound(sizes, magnitude) - sizes.begin();
  if (next == 0 || next == sizes.size()) return next == 0 ? column.front() : column.back();
  return column[next - 1] + (column[next] - column[next - 1]) * std::log(magnitude / sizes[next - 1]) /
                                std::log(sizes[next] / sizes[next - 1]);
}

double DensityCurve::density(double magnitude) const {
  if (sizes.empty() || magnitude == 0 || std::isinf(magnitude)) return 0;
  const double first = sizes.front();
  const double last = sizes.back();
  if (magnitude >= first && magnitude <= last) return std::exp(interpolate(log_densities, magnitude));
  if (bounded) return 0;
  if (magnitude > last)
    return std::exp(log_densities.back() - tail_rate * (magnitude - last) - tail_power * std::log(magnitude / last));
  // No Lévy density rises faster than |x|^-3 towards 0, and a few jumps are no reason to go past 1/|x|.
  const double steepest = degrees < 2.3 ? -1 : -2.99;
  const double slope =
      std::max((interpolate(log_densities, 1.2 * first) - log_densities.front()) / std::log(1.2), steepest);
  return std::exp(std::min(log_densities.front() + slope * std::log(magnitude / first), 700.0));
}

double DensityCurve::rate_beyond(double magnitude) const {
  if (sizes.empty()) return 0;
  if (magnitude >= sizes.back())
    return bounded || density(magnitude) == 0 ? 0 : density(magnitude) * tail_area(magnitude, tail_rate, tail_power);
  if (bounded && magnitude <= sizes.front()) return rates.front();
  const std::size_t next = std::ranges::upper_bound(sizes, magnitude) - sizes.begin();
  return rates[next] + exponential_area(magnitude * density(magnitude), sizes[next] * std::exp(log_densities[next]),
                                        std::log(sizes[next] / magnitude));
}

}  // namespace levykit
