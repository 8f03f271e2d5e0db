#include "estimate/shared_steps.hpp"

#include <algorithm>
#include <cmath>

#include "estimate/counts.hpp"
#include "estimate/repeats.hpp"
#include "levykit/likelihood/sum_fit.hpp"
#include "numerics/special.hpp"

namespace levykit::estimation {
namespace {

/// A size is one that the data shows if this many steps have no larger jump.
constexpr double fewest_clear_steps = 10;

double still_steps(const Estimate& estimate) { return std::max(estimate.moves - estimate.jump_count, 0.0); }

struct SortedMoves {
  std::vector<ListedJump> listed;
  SizeTail smooth;
};

/// Exact sizes are set apart only where the jumps behind them can be told from their sums.
SortedMoves sort_out(const SizeTail& moves, double still) {
  // In crowded steps each size's own rate is too uncertain, and a smooth density does better.
  if (has_few_sizes(moves, 8 * still > moves.total() ? most_listed_sizes : most_listed_sizes / 2))
    if (auto listed = listed_jumps(moves, still); !listed.empty()) return {std::move(listed)};
  if (still < fewest_clear_steps) return {{}, moves};
  auto [smooth, repeated] = part_repeats(moves);
  if (repeated.exact.empty()) return {{}, std::move(smooth)};
  // In a long series, a size may repeat because two smaller ones do, which are known only by their cells.
  if (moves.edges.empty() || repeated.exact.front() >= 2 * moves.edges.back())
    if (auto listed = listed_jumps(repeated, still); !listed.empty()) return {std::move(listed), std::move(smooth)};
  return {{}, moves};
}

SizeTail tail_of(const std::vector<ListedJump>& listed, double steps) {
  JumpSample sample;
  for (const auto [magnitude, per_step] : listed)
    sample.cells.push_back({magnitude * (1 - 1e-12), magnitude, per_step * steps});
  return SizeTail::of(sample, 1);
}

}  // namespace

void fit_shared_steps(Estimate& estimate, const Window& window, double rounding) {
  Support& support = estimate.support;
  const double still = still_steps(estimate);
  std::array<SortedMoves, 2> sorted;
  std::array<SideSums, 2> sums;
  for (SideWindow part : window) {
    const std::size_t index = part.sign < 0 ? 0 : 1;
    SideSupport& side = support.sides[index];
    const auto& [listed, smooth] = sorted[index] = sort_out(side.jumps, still);
    sums[index].listed = listed;
    side.repeated = tail_of(listed, estimate.moves);
    side.near = part.near;
    side.far = part.far;
    if (smooth.total() == 0) continue;
    // Where no step is still, even the least move may be made of much smaller jumps.
    if (still < fewest_clear_steps)
      part.near = std::max({part.near / 100, rounding / 2, std::min(part.near, 1e-12 * part.far)});
    sums[index].moves.emplace(smooth, part, false, estimate.duration, side.exposure, rounding,
                              support.clustering.shape_dispersion);
  }
  std::array<DensityCurve, 2> curves = fit_sums(sums, estimate.moves);
  const double most_rate = std::log(estimate.moves / fewest_clear_steps) * estimate.moves / estimate.duration;
  for (std::size_t index = 0; index < 2; ++index) {
    SideSupport& side = support.sides[index];
    const DensityCurve& curve = side.curve = std::move(curves[index]);
    side.curve.bounded = curve.sizes.empty();
    const auto clear = std::ranges::partition_point(curve.rates, [&](double rate) { return rate > most_rate; });
    if (clear != curve.rates.end())
      side.near = std::clamp(curve.sizes[clear - curve.rates.begin()], side.near, std::max(side.near, side.far / 2));
  }
}

Rate shared_step_rate(const Estimate& estimate, double size) {
  const SideSupport& side = estimate.support.side(size);
  const DensityCurve& curve = side.curve;
  const double magnitude = std::abs(size);
  const double duration = estimate.duration;
  const double moves = side.jumps.beyond(magnitude);
  const double value = fitted_rate_beyond(side, duration, magnitude);

  // A listed jump shows only where it has a step to itself.
  const double crowding = estimate.moves / std::max(still_steps(estimate), 0.02 * estimate.moves);
  const double listed = curve.sizes.empty() ? moves : side.repeated.beyond(magnitude);
  double variance = listed * std::pow(crowding / duration, 2);
  if (!curve.sizes.empty())
    variance +=
        std::pow(bend_factor * curve.rate_beyond(magnitude) * curve.interpolate(curve.rate_errors, magnitude), 2);
  // No fit knows a rate better than a count of the jumps themselves would.
  variance = std::max(variance, value / duration);
  const double clustering = estimate.support.clustering.variance_at(magnitude);
  Rate rate = WeightedCount{moves, value, variance, value > 0 ? variance / value : 1 / duration}.interval(clustering);
  rate.upper = std::max(rate.upper, value + numerics::normal_95 * std::sqrt(variance));
  // Jumps so few that chance sums of smaller ones could pass for them may not be there at all.
  if (value * duration < 4 * std::sqrt(std::max(moves - value * duration, 0.0))) rate.lower = 0;
  return rate;
}

}  // namespace levykit::estimation
