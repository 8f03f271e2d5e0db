#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/require.hpp"
#include "estimate/counts.hpp"
#include "estimate/shared_steps.hpp"

namespace levykit {
namespace {

using estimation::WeightedCount;

/// The 95% point of the largest standardized error along a curve with this many parameters, by Hotelling's tube
/// formula.
double simultaneous_multiple(double degrees) { return std::sqrt(2 * std::log((0.55 * degrees + 0.35) / 0.05)); }

void check_size(double size) {
  require(size != 0 && !std::isnan(size),
          "the size is {}; a rate is of sizes above a positive one or below a negative one", size);
}

/// Where the density was fitted to all moves, the interval is the fit's own.
Rate fitted_rate(const Estimate& estimate, double size, double count) {
  // Jumps just above the least that is fitted are partly taken for diffusion, and the other way about.
  constexpr double model_error = 0.05;
  const DensityCurve& curve = estimate.support.side(size).curve;
  const double magnitude = std::abs(size);
  const double value = curve.rate_beyond(magnitude);
  const double error = curve.interpolate(curve.rate_errors, magnitude);
  // Errors of a log rate from few jumps are not quite normal.
  constexpr double multiple = 2.1;
  const double factor = std::exp(multiple * std::sqrt(error * error + model_error * model_error +
                                                      estimate.support.clustering.variance_at(magnitude)));
  // Few moves cannot rule out a rate that would often give none, and a jump makes a move as large about half the time.
  const Rate moves = estimate.move_rate(size);
  const double from_moves = moves.upper;
  const double upper = std::max(std::min(value * factor, 2 * from_moves), std::min(3 / estimate.duration, from_moves));
  return {value, curve.doubtful ? 0 : std::min(value / factor, moves.lower), std::max(upper, value), count};
}

}  // namespace

double Clustering::variance_at(double magnitude) const {
  const auto passed = std::ranges::upper_bound(sizes, magnitude) - sizes.begin();
  return passed == 0 ? 0 : variances[passed - 1];
}

std::vector<double> Estimate::density(std::span<const double> sizes) const {
  std::vector<double> densities =
      method == Method::projection ? projection.raw_density(sizes) : std::vector<double>(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    require(!std::isnan(sizes[i]), "size {} is NaN", i + 1);
    densities[i] = method == Method::projection ? std::max(densities[i], 0.0)
                                                : support.side(sizes[i]).curve.density(std::abs(sizes[i]));
  }
  return densities;
}

Band Estimate::band(std::span<const double> sizes) const {
  const std::vector<double> densities = density(sizes);
  const bool projected = method == Method::projection;
  const double multiple =
      simultaneous_multiple(projected ? 2.0 * static_cast<double>(projection.coefficients.size())
                                      : support.sides[0].curve.degrees + support.sides[1].curve.degrees);
  Band band{std::vector<double>(sizes.size()), std::vector<double>(sizes.size(), HUGE_VAL)};
  BasisValues at;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const SideSupport& side = support.side(sizes[i]);
    const DensityCurve& curve = side.curve;
    const double magnitude = std::abs(sizes[i]);
    const double common = support.clustering.variance_at(magnitude);
    if (curve.sizes.empty()) {
      // With no jumps to fit, the limit is on the mean density over the next doubling of size.
      if (magnitude > 0) band.upper[i] = jump_rate(sizes[i]).upper / magnitude;
    } else if (projected) {
      // The root of a Poisson estimate has a variance that does not depend on its mean.
      projection.basis.evaluate(sizes[i], at);
      double squares = 0;
      for (const double value : at.values) squares += value * value;
      if (at.values.empty()) continue;
      const double variance =
          support.clustering.shape_dispersion * projection.basis.weight(sizes[i]) * squares / duration +
          common * densities[i];
      // The selected model trades variance for a bias of the same order.
      constexpr double with_bias = 1.4;
      const double margin = with_bias * multiple * std::sqrt(variance) / 2;
      band.lower[i] = std::pow(std::max(std::sqrt(densities[i]) - margin, 0.0), 2);
      band.upper[i] = std::pow(std::sqrt(densities[i]) + margin, 2);
    } else if (magnitude >= curve.sizes.front() && (!curve.bounded || magnitude <= curve.sizes.back())) {
      const double error = estimation::bend_factor * curve.interpolate(curve.errors, magnitude);
      const double factor = std::exp(std::min(multiple * std::sqrt(error * error + common), 300.0));
      const bool hidden = steps == Steps::coarse && magnitude < side.near;
      band.lower[i] = curve.doubtful || hidden || magnitude > curve.sizes.back() ? 0 : densities[i] / factor;
      band.upper[i] = curve.density(std::min(magnitude, curve.sizes.back())) * factor;
      // Past the largest jump the errors of the log are too wide to use, and the empty stretch bounds the density
      // better.
      if (magnitude > side.far)
        band.upper[i] = std::max(
            densities[i], std::min(band.upper[i], 20 / (duration * (std::min(magnitude, 2 * side.far) - side.far))));
    }
  }
  return band;
}

Rate Estimate::jump_rate(double size) const {
  check_size(size);
  const SideSupport& side = support.side(size);
  const double magnitude = std::abs(size);
  const auto found_beyond = [&](double from) {
    return WeightedCount::beyond(side.jumps, side.exposure, duration, from);
  };
  const bool fitted_to_moves = !side.curve.rate_errors.empty();
  const double least_seen = fitted_to_moves || (!side.curve.bounded && side.near > 0)
                                ? side.near
                                : support.visibility.size_seen_for(estimation::least_seen_share);
  const bool unseen =
      magnitude < least_seen && (method == Method::likelihood || !support.visibility.thresholds.empty());

  const WeightedCount found = found_beyond(std::max(magnitude, unseen ? least_seen : 0));
  const bool shared = estimation::has_shared_steps(*this) && side.far > 0;
  Rate rate = shared            ? estimation::shared_step_rate(*this, size)
              : fitted_to_moves ? fitted_rate(*this, size, side.jumps.beyond(magnitude))
                                : found.interval(support.clustering.variance_at(magnitude));
  if (method == Method::likelihood && !fitted_to_moves && !shared) {
    // The interval rests on the count, which smoothing cannot bias; the value is the smooth curve's.
    const bool within =
        !side.curve.bounded || (!side.curve.sizes.empty() && magnitude >= side.near && magnitude <= side.far);
    if (within) rate.value = side.far > 0 ? estimation::fitted_rate_beyond(side, duration, magnitude) : 0;
    rate.lower = std::min(rate.lower, rate.value);
    rate.upper = std::max(rate.upper, rate.value);
  }
  if (unseen && fitted_to_moves) rate.lower = std::min(rate.lower, jump_rate(std::copysign(least_seen, size)).lower);
  if (unseen) rate.upper = HUGE_VAL;
  rate.extrapolated = unseen || (rate.value > 0 && magnitude > side.far && rate.count == 0);
  return rate;
}

Rate Estimate::move_rate(double size) const {
  check_size(size);
  const double count = estimation::moves_beyond(support, size);
  // Large moves cluster with volatility even where jumps do not.
  const double clustering =
      std::max(support.clustering.variance_at(std::abs(size)), estimation::move_clustering(*this, size, count));
  return WeightedCount::plain(count, duration).interval(clustering);
}

double Estimate::integral(const std::function<std::vector<double>(std::span<const double>)>& f) const {
  JumpSample sample;
  for (const int sign : {-1, 1}) {
    const SizeTail& tail = support.side(sign).jumps;
    for (const double magnitude : tail.exact) sample.sizes.push_back(sign * magnitude);
    for (const auto [low, high, count] : tail.cells()) sample.cells.push_back({sign * low, sign * high, count});
  }
  return poisson_integral(sample, [&](std::span<const double> sizes) {
    std::vector<double> values = f(sizes);
    for (std::size_t i = 0; i < std::min(sizes.size(), values.size()); ++i)
      values[i] /= duration * std::max(support.visibility.at(sizes[i]), estimation::least_seen_share / 2);
    return values;
  });
}

}  // namespace levykit
