#include "estimate/density.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/require.hpp"
#include "estimate/counts.hpp"
#include "estimate/repeats.hpp"
#include "estimate/shared_steps.hpp"
#include "estimate/triplet.hpp"
#include "levykit/likelihood/apparent.hpp"
#include "levykit/likelihood/increment_fit.hpp"
#include "levykit/likelihood/log_spline.hpp"
#include "numerics/order.hpp"
#include "numerics/parallel.hpp"

namespace levykit::estimation {
namespace {

constexpr double fewest_moves_to_fit = 100;
/// Noise multiplies an exponential tail of this scale, in deviations, by exp(1 / (2 scale²)): here 8%.
constexpr double clear_excess = 2.5;
constexpr double widest_volatility_range = 25;
constexpr double least_moving_share = 0.002;

/// The scale of the exponential law with the same median as the jumps' excess over the threshold, in deviations.
double typical_excess(const std::vector<Jump>& jumps, Threshold threshold) {
  std::vector<double> excesses;
  for (std::size_t i = 0; i < jumps.size(); i += 1 + jumps.size() / 4096)
    excesses.push_back(std::abs(jumps[i].size) / jumps[i].local_volatility - threshold.deviations());
  return excesses.size() < 10 ? 0 : numerics::median(excesses) / std::numbers::ln2;
}

/// The projection estimate, clipped at 0, as a curve.
DensityCurve curve_of(const Projection& projection, const SideWindow& side) {
  constexpr int knots = 256;
  const double near = std::max(side.near, 1e-9 * side.far);
  DensityCurve curve{.bounded = true};
  std::vector<double> sizes;
  // Even in a blend of the size and its log, for either kind of cell.
  for (int knot = 0; knot <= knots; ++knot) {
    const double share = static_cast<double>(knot) / knots;
    const bool logs = projection.partition == Partition::log;
    curve.sizes.push_back(
        std::clamp(logs ? near * std::pow(side.far / near, share) : std::lerp(near, side.far, share * std::sqrt(share)),
                   near, side.far));
    sizes.push_back(side.sign * curve.sizes.back());
  }
  const std::vector<double> densities = projection.raw_density(sizes);
  const double least = std::max(1e-12 / (projection.duration * side.far), 1e-300);
  for (const double density : densities) curve.log_densities.push_back(std::log(std::max(density, least)));
  curve.complete();
  return curve;
}

void fit_to_jumps(Estimate& estimate, const Window& window, bool given, double rounding, Threshold threshold) {
  Support& support = estimate.support;
  const auto side_of = [&](const SideWindow& side) -> SideSupport& { return support.sides[side.sign < 0 ? 0 : 1]; };
  std::vector<SizeTail> smooth;
  for (const SideWindow& side : window) {
    Parted parted = part_repeats(side_of(side).jumps);
    side_of(side).repeated = std::move(parted.repeated);
    smooth.push_back(std::move(parted.smooth));
  }
  const auto fit_sides = [&](const auto& fit) {
    numerics::parallel_for(window.size(), [&](std::size_t i) {
      SideSupport& side = side_of(window[i]);
      const SizeTail& jumps = smooth[i];
      if (has_few_sizes(side.jumps) || jumps.beyond(std::nextafter(window[i].near, 0)) <= jumps.beyond(window[i].far))
        return;
      const bool capped = side.repeated.beyond(0.999 * window[i].far - rounding) > 0 || ends_abruptly(jumps, rounding);
      side.curve = fit(SideJumps{jumps, window[i], given || capped, estimate.duration, side.exposure, rounding,
                                 support.clustering.shape_dispersion});
    });
  };

  if (estimate.rule == Rule::local && estimate.threshold) {
    fit_sides(fit_tempered_stable);
    for (SideSupport& side : support.sides)
      side.exposure = with_noise(support.visibility, threshold.deviations(), side.curve);
  }
  fit_sides(fit_log_spline);
}

void warn_of_listed(Estimate& estimate, int sign) {
  const SideSupport& side = estimate.support.side(sign);
  const double repeats = side.repeated.total();
  if (side.curve.sizes.empty() && side.jumps.total() > 0) {
    estimate.warnings.push_back(
        {"few_sizes", fmt::format("The jumps {} have only a few distinct sizes, and so no density. Their rates are "
                                  "counted, and the model lists them.",
                                  sign < 0 ? "down" : "up")});
  } else if (repeats > 0) {
    estimate.warnings.push_back(
        {"repeated_sizes", fmt::format("{:.0f} jumps repeat exact sizes, such as {:g}. They are in the rates and the "
                                       "model, but not in the density.",
                                       repeats, sign * side.repeated.magnitude_with(repeats / 2))});
  }
}

void fit_to_moves(Estimate& estimate, const Piece& piece) {
  IncrementFit fit = fit_increments(piece, estimate.duration);
  estimate.volatility_interval = fit.volatility;
  if (fit.volatility_groups > 1)
    estimate.reason +=
        fmt::format(" Volatility moves, so steps are in {} groups that share the jumps.", fit.volatility_groups);
  for (const int sign : {-1, 1}) {
    SideSupport& side = estimate.support.sides[sign < 0 ? 0 : 1];
    side.curve = std::move(fit.curves[sign < 0 ? 0 : 1]);
    if (side.curve.sizes.empty()) continue;
    // Smaller jumps are fitted too, but the data hardly tells them from diffusion.
    side.near = 1.5 * fit.typical_move;
    side.far = 2 * side.near;
    for (const VolatilityClass& level : piece.moves.classes)
      for (int cell = 1; cell < VolatilityClass::large_cell; ++cell)
        if (level.count(sign * cell) > 0) side.far = std::max(side.far, level.size(cell));
    side.far = std::max(side.far, side.jumps.magnitude_with(0));
  }
}

}  // namespace

void choose_method(Estimate& estimate, const Piece& piece, const EstimateOptions& options, Threshold threshold) {
  const auto choose = [&](Steps steps, std::string reason) {
    estimate.steps = steps;
    estimate.reason = std::move(reason);
  };
  estimate.method = options.method == Method::projection ? Method::projection : Method::likelihood;
  const bool diffuses = estimate.threshold && estimate.rule == Rule::local;
  if (options.steps == Steps::coarse) {
    require(estimate.rule == Rule::local && estimate.input.kind != Kind::events,
            "`--steps coarse` fits the law of whole steps, and here {}",
            estimate.rule == Rule::local ? "each event is one jump" : "`--rule` has set the jumps apart");
    require(!diffuses || estimate.moves >= fewest_moves_to_fit, "`--steps coarse` needs {} moves, and there are {}",
            fewest_moves_to_fit, estimate.moves);
    return choose(Steps::coarse, "As asked.");
  }
  if (estimate.input.kind == Kind::events) return choose(Steps::fine, "Each event is one jump.");
  if (estimate.method == Method::projection || options.steps == Steps::fine || estimate.rule != Rule::local)
    return choose(Steps::fine, "As asked.");
  if (!diffuses) {
    const double share = estimate.jump_count / estimate.moves;
    // About half of this share of the moves hold two jumps.
    if (share < least_moving_share || share * estimate.jump_count < 1)
      return choose(Steps::fine, "The series stands still between jumps, and two hardly ever share a step.");
    if (!piece.calendar.regular && share > 0.5)
      return choose(
          Steps::fine,
          "Most rows move, at irregular times, so each is taken as one jump; `--steps coarse` takes it as a sum.");
    return choose(Steps::coarse, "The series has no diffusion, and a move is the sum of the jumps in its step.");
  }
  if (estimate.moves < fewest_moves_to_fit) return choose(Steps::fine, "There are too few moves to fit their law.");
  if (piece.totals.tick_sum / estimate.moves >
      0.4 * estimate.support.visibility.size_seen_for(0.5) / threshold.deviations())
    return choose(Steps::fine, "Most moves are a tick or two of the price grid, which hides their law.");
  if (estimate.support.visibility.size_seen_for(0.99) >
      widest_volatility_range * estimate.support.visibility.size_seen_for(0.5))
    return choose(Steps::fine, "Volatility ranges too widely for one grid to hold all moves.");
  const double excess = typical_excess(estimate.jumps, threshold);
  if (excess >= clear_excess)
    return choose(Steps::fine,
                  fmt::format("Jumps stand clear of the threshold, typically by {:.3g} deviations.", excess));
  choose(Steps::coarse,
         excess == 0
             ? "Few moves pass the threshold, so any jumps are hidden among ordinary moves."
             : fmt::format(
                   "Moves pass the threshold by only {:.1f} deviations, so counting them would overstate the rates.",
                   excess));
}

void fit_density(Estimate& estimate, const Piece& piece, const Window& window, bool given, double rounding,
                 Threshold threshold) {
  Support& support = estimate.support;
  for (SideSupport& side : support.sides) {
    side.exposure = support.visibility;
    side.curve.bounded = given;
  }
  if (has_shared_steps(estimate)) {
    fit_shared_steps(estimate, window, rounding);
    for (const int sign : {-1, 1}) warn_of_listed(estimate, sign);
  } else if (estimate.steps == Steps::coarse) {
    fit_to_moves(estimate, piece);
  } else {
    if (estimate.method == Method::likelihood) fit_to_jumps(estimate, window, given, rounding, threshold);
    for (const SideWindow& part : window) {
      SideSupport& side = support.sides[part.sign < 0 ? 0 : 1];
      if (estimate.method == Method::projection) side.curve = curve_of(estimate.projection, part);
      if (side.curve.sizes.empty()) {
        if (side.jumps.total() == 0 || (!has_few_sizes(side.jumps) && side.repeated.exact.empty())) continue;
        side.repeated = {};
        side.curve.bounded = true;
      }
      warn_of_listed(estimate, part.sign);
      side.near = std::min(std::max(part.near, support.visibility.size_seen_for(least_seen_share)), part.far);
      side.far = part.far;
    }
    estimate.volatility_interval = remaining_volatility(estimate, threshold);
  }
  estimate.volatility = estimate.volatility_interval.value;
  for (const int sign : {-1, 1})
    if (support.side(sign).far > 0) estimate.seen.push_back({sign, support.side(sign).near, support.side(sign).far});
}

}  // namespace levykit::estimation
