#include "estimate/counts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/special.hpp"

namespace levykit::estimation {
namespace {

/// The quantile of the gamma law with this mean and variance.
double gamma_limit(double mean, double variance, double probability) {
  const double shape = mean * (mean / variance);
  if (!(shape > 0)) return 0;
  if (shape < 300) return numerics::gamma_quantile(shape, probability) * variance / mean;
  // Wilson and Hilferty's cube is within 2e-6 from here on, and much quicker.
  return mean *
         std::pow(1 - 1 / (9 * shape) + std::copysign(numerics::normal_95, probability - 0.5) / (3 * std::sqrt(shape)),
                  3);
}

/// Round sizes from `near` to `far`, at most about `most` of them.
std::vector<double> round_sizes(double near, double far, std::size_t most) {
  const std::vector<std::vector<double>> ladders{{1, 1.5, 2, 3, 5, 7}, {1, 2, 5}, {1, 3}, {1}};
  std::vector<double> sizes;
  for (const auto& ladder : ladders) {
    sizes.clear();
    for (int power = static_cast<int>(std::floor(std::log10(near))); std::pow(10, power) <= far; ++power) {
      for (const double mantissa : ladder) {
        const double size = power < 0 ? mantissa / std::pow(10, -power) : mantissa * std::pow(10, power);
        if (size >= near * (1 - 1e-9) && size <= far) sizes.push_back(size);
      }
    }
    if (sizes.size() <= most) break;
  }
  if (sizes.size() > most) sizes.erase(sizes.begin(), sizes.end() - static_cast<std::ptrdiff_t>(most));
  if (sizes.empty()) sizes.push_back(near);
  return sizes;
}

}  // namespace

WeightedCount WeightedCount::plain(double count, double duration) {
  return {count, count / duration, count / duration / duration, 1 / duration};
}

WeightedCount WeightedCount::beyond(const SizeTail& jumps, const Visibility& exposure, double duration,
                                    double magnitude) {
  WeightedCount sum{.heaviest = 1 / (duration * exposure.at(magnitude))};
  double inner = jumps.beyond(magnitude);
  double share = exposure.at(magnitude);
  for (auto next = std::ranges::upper_bound(exposure.thresholds, magnitude); inner > 0; ++next) {
    const bool last = next == exposure.thresholds.end();
    const double outer = last ? 0 : jumps.beyond(*next);
    const WeightedCount part = plain(inner - outer, duration * std::max(share, least_seen_share / 2));
    sum = {sum.count + part.count, sum.rate + part.rate, sum.variance + part.variance, sum.heaviest};
    inner = outer;
    if (!last) share = exposure.shares[next - exposure.thresholds.begin()];
  }
  return sum;
}

WeightedCount WeightedCount::operator+(const WeightedCount& other) const {
  return {count + other.count, rate + other.rate, variance + other.variance, std::max(heaviest, other.heaviest)};
}

Rate WeightedCount::interval(double clustering) const {
  const double most = rate + heaviest;
  return {rate, gamma_limit(rate, variance + clustering * rate * rate, 0.025),
          std::isfinite(most) ? gamma_limit(most, variance + heaviest * heaviest + clustering * most * most, 0.975)
                              : HUGE_VAL,
          count};
}

double fitted_rate_beyond(const SideSupport& side, double duration, double magnitude) {
  const auto counted = [&](const SizeTail& jumps, double from) {
    return WeightedCount::beyond(jumps, side.exposure, duration, from).rate;
  };
  if (side.curve.sizes.empty()) return counted(side.without_curve(), magnitude);
  const double end = std::max(magnitude, side.curve.bounded ? side.far : side.curve.sizes.back());
  return side.curve.rate_beyond(magnitude) + counted(side.repeated, magnitude) - counted(side.repeated, end) +
         counted(side.jumps, end);
}

double moves_beyond(const Support& support, double size) {
  const int sign = size < 0 ? -1 : 1;
  const double magnitude = sign * (size - support.center);
  const SideSupport& side = support.side(size);
  double count = side.other_moves.beyond(std::abs(size));
  if (support.visibility.thresholds.empty()) return count + side.jumps.beyond(std::max(magnitude, 0.0));
  for (const VolatilityClass& level : support.moves.classes) {
    if (level.scale == 0) continue;
    const double from = std::max(magnitude / level.size(1), 0.5 - VolatilityClass::large_cell);
    if (from >= VolatilityClass::large_cell - 0.5) continue;
    const int first = static_cast<int>(std::floor(from + 0.5));
    const auto edge = level.counts.begin() + (VolatilityClass::large_cell - 1 + sign * first);
    count += *edge * (first + 0.5 - from) +
             (sign < 0 ? std::reduce(level.counts.begin(), edge) : std::reduce(edge + 1, level.counts.end()));
  }
  return count;
}

std::vector<RateRow> rate_table(const Estimate& estimate) {
  Window window = estimate.seen;
  const Visibility& visibility = estimate.support.visibility;
  if (window.empty() && !visibility.thresholds.empty()) {
    // With no jumps, the table gives upper limits at the sizes that would have been seen.
    const double near = visibility.size_seen_for(0.5);
    window = {{-1, near, 3 * near}, {1, near, 3 * near}};
  }
  if (window.empty()) return {};
  double near = HUGE_VAL;
  double far = 0;
  for (const SideWindow& side : window) {
    const SizeTail& jumps = estimate.support.side(side.sign).jumps;
    // Sizes that nearly every jump is beyond say little.
    const double common = visibility.thresholds.empty() ? jumps.magnitude_with(0.9 * jumps.total()) / 1.5 : 0;
    near = std::min(near, std::max({side.near, std::min(common, side.far), 1e-12 * side.far}));
    far = std::max(far, side.far);
  }
  const std::vector<double> sizes = round_sizes(near, far, window.size() == 1 ? 8 : 5);
  std::vector<RateRow> rows;
  for (const SideWindow& side : window) {
    for (const double magnitude : sizes) {
      const double size = side.sign * magnitude;
      const Rate jumps = estimate.jump_rate(size);
      const bool same = estimate.input.kind == Kind::events;
      rows.push_back({size, jumps, jumps.return_period(),
                      same ? Rate{jumps.count / estimate.duration, jumps.lower, jumps.upper, jumps.count}
                           : estimate.move_rate(size)});
    }
  }
  std::ranges::sort(rows, {}, &RateRow::size);
  return rows;
}

std::vector<CurvePoint> curve_table(const Estimate& estimate) {
  constexpr int steps = 96;
  const Support& support = estimate.support;
  std::vector<double> sizes;
  for (const SideWindow& side : estimate.seen) {
    const DensityCurve& curve = support.side(side.sign).curve;
    const double far = curve.bounded ? side.far : side.far * std::min(1.5, side.far / side.near);
    const double near =
        std::max(curve.bounded || support.visibility.thresholds.empty() ? side.near : side.near / 1.3, 1e-6 * far);
    for (int step = 0; step <= steps; ++step) {
      const double share = (side.sign < 0 ? steps - step : step) / static_cast<double>(steps);
      sizes.push_back(side.sign * std::min(near * std::pow(far / near, share), far));
    }
  }
  const std::vector<double> densities = estimate.density(sizes);
  const std::vector<double> projected = estimate.projection.raw_density(sizes);
  const Band band = estimate.band(sizes);
  std::vector<CurvePoint> points;
  points.reserve(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const SideSupport& side = support.side(sizes[i]);
    const double magnitude = std::abs(sizes[i]);
    const double observed = WeightedCount::beyond(side.jumps, side.exposure, estimate.duration, magnitude).rate;

    points.push_back(
        {sizes[i],
         {densities[i], band.lower[i], band.upper[i]},
         projected[i],
         estimate.method == Method::projection ? observed : fitted_rate_beyond(side, estimate.duration, magnitude),
         observed,
         moves_beyond(support, sizes[i]) / estimate.duration,
         support.visibility.at(magnitude),
         magnitude < side.near || magnitude > side.far});
  }
  return points;
}

}  // namespace levykit::estimation
