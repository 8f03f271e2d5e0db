#include "fit/against_estimate.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "fit/cell_masses.hpp"
#include "fit/family_fit.hpp"
#include "model/measure.hpp"

namespace levykit::fitting {
namespace {

constexpr int points_per_side = 50;

double log_density(const Model& model, double x) {
  const double level = model.parts().front().measure->log_density(x < 0 ? Side::down : Side::up, std::abs(x));
  return std::max(level, -700.0);
}

}  // namespace

Reference::Reference(const Estimate& estimate, double above) : estimate_(estimate) {
  for (const double sign : {-1, 1}) {
    const SideSupport& side = estimate.support.side(sign);
    const double near = std::max(side.near, above);
    if (side.curve.sizes.empty() || !(0 < near && near < side.far)) continue;
    nearest_ = std::min(nearest_, near);
    for (int i = 0; i < points_per_side; ++i) {
      const double size = near * std::pow(side.far / near, (i + 0.5) / points_per_side);
      sizes_.push_back(sign * size);
      errors_.push_back(std::hypot(side.curve.interpolate(side.curve.errors, size),
                                   std::sqrt(estimate.support.clustering.variance_at(size))));
    }
  }
  band_ = estimate.band(sizes_);
}

void Reference::compare(FamilyFit& fit) const {
  if (sizes_.empty()) return;
  std::size_t inside = 0;
  for (std::size_t j = 0; j < sizes_.size(); ++j) {
    const double density = fit.model.density(sizes_[j]);
    inside += band_.lower[j] <= density && density <= band_.upper[j] ? 1 : 0;
  }
  fit.inside_band = inside == sizes_.size();
  fit.band_share = static_cast<double>(inside) / sizes_.size();
}

/// The diffusion makes up the variance that the estimate has below the sizes fitted, and the drift the data's mean or,
/// without a mean, its median.
Model Reference::with_diffusion(const Model& jumps, const Sample& sample) const {
  const double variance = std::pow(estimate_.volatility, 2) + estimate_.model.terms().front().moment(2, 0, nearest_) -
                          jumps.moment(2, 0, nearest_);
  double sum = 0;
  for (const Cell& cell : sample.cells) sum += cell.sum;
  const double frequency = 0.5 / sample.unit;
  const double drift = std::isfinite(jumps.variance()) ? sum / sample.count * sample.unit / sample.time
                                                       : jumps.drift() + sample.centre * sample.unit / sample.time -
                                                             jumps.exponent(frequency).imag() / frequency;
  return jumps.with(std::sqrt(std::max(variance, 0.0)), drift);
}

FamilyFit Reference::fit(const std::string& family, const Sample& sample) const {
  require(!sizes_.empty(), "the data shows no jumps to fit a density to; use `--method likelihood`");
  require(family != "brownian", "brownian has no jumps to fit by least squares");
  // The jumps are fitted in the coordinates of events, with a unit of time in which one is seen.
  Sample scope = sample;
  scope.is_events = true;
  scope.centre = 0;
  scope.least = scope.threshold = nearest_ / std::abs(sample.unit);
  scope.time = 1 / estimate_.model.terms().front().moment(0, nearest_);
  const Coordinates coordinates(family, scope, false);

  std::vector<double> targets = estimate_.density(sizes_);
  for (double& target : targets) target = std::log(std::max(target * std::abs(scope.unit) * scope.time, 1e-300));
  // Neighbouring errors are nearly equal, so all the sizes together weigh only as much as the estimate's parameters.
  const double degrees =
      std::max(2.0, estimate_.support.sides[0].curve.degrees + estimate_.support.sides[1].curve.degrees);
  const auto weight = [&](std::size_t j) { return degrees / sizes_.size() / (errors_[j] * errors_[j]); };
  const Objective objective{
      .predict =
          [&](const Model& model) {
            std::vector<double> levels;
            for (const double size : sizes_) levels.push_back(log_density(model, size / scope.unit));
            return levels;
          },
      .score =
          [&](std::span<const double> levels) {
            double sum = 0;
            for (std::size_t j = 0; j < levels.size(); ++j) sum -= weight(j) * std::pow(levels[j] - targets[j], 2) / 2;
            return sum;
          },
      .derivatives = [&](std::size_t j,
                         double level) { return std::array{weight(j) * (targets[j] - level), weight(j)}; },
      .size = sample.count};
  const Solution solution = search(coordinates, objective, 2);

  // How far an error of one deviation at each size moves the point. Summed without signs, these bound the standard
  // error whatever the correlation between sizes.
  std::vector<Point> moves(sizes_.size(), Point(coordinates.size()));
  for (std::size_t j = 0; j < sizes_.size(); ++j) {
    for (const Point& axis : solution.axes) {
      double along = 0;
      for (std::size_t i = 0; i < axis.size(); ++i) along += axis[i] * solution.slopes[i][j];
      for (std::size_t i = 0; i < axis.size(); ++i) moves[j][i] += axis[i] * along * weight(j) * errors_[j];
    }
  }
  FamilyFit result{.family = family,
                   .model = in_data_units(coordinates.model_at(solution.point), scope),
                   .converged = solution.converged,
                   .identified = solution.identified};
  const std::vector<std::string> names = coordinates.names();
  const std::vector<Point> changes = parameter_changes(coordinates, scope, solution.point, moves);
  for (std::size_t k = 0; k < names.size(); ++k) {
    double error = solution.axes.empty() ? NAN : 0;
    for (const double change : changes[k]) error += std::abs(change);
    result.parameters.push_back({.name = names[k], .standard_error = error});
  }
  if (!sample.is_events && !(is_one_sided(family) && sample.is_one_sided)) {
    result.model = with_diffusion(result.model, sample);
    for (const char* name : {"sigma", "drift"}) result.parameters.push_back({.name = name, .standard_error = NAN});
  }
  complete(result, sample, log_masses(result.model.scaled(1 / sample.unit, sample.time), sample));
  return result;
}

}  // namespace levykit::fitting
