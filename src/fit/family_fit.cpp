#include "fit/family_fit.hpp"

#include <algorithm>
#include <numeric>

#include "core/require.hpp"
#include "fit/cell_masses.hpp"
#include "numerics/special.hpp"

namespace levykit::fitting {
namespace {

/// The interval of a parameter that must be positive is symmetric in its logarithm.
void set_interval(FittedParameter& parameter, const std::string& family) {
  const std::string& name = parameter.name;
  const bool is_signed = name == "drift" || name == "beta" || name == "b" || name == "y" || name == "log_mean" ||
                         (name == "mean" && family == "merton");
  const double margin = numerics::normal_95 * parameter.standard_error;
  const bool in_logs = !is_signed && parameter.value > 0;
  parameter.lower = in_logs ? parameter.value * std::exp(-margin / parameter.value) : parameter.value - margin;
  parameter.upper = in_logs ? parameter.value * std::exp(margin / parameter.value) : parameter.value + margin;
  if (name == "p_up") parameter.upper = std::min(parameter.upper, 1.0);
  if (name == "y" || (name == "alpha" && family == "stable")) parameter.upper = std::min(parameter.upper, 2.0);
}

}  // namespace

void check_suits(const std::string& family, const Sample& sample, bool diffusion) {
  require(!is_one_sided(family) || sample.is_one_sided || (diffusion && !sample.is_events),
          "{} jumps one way only, and the data goes both ways; choose another `--family`{}", family,
          sample.is_events ? "" : ", or add `--diffusion`");

  require(family != "brownian" || !sample.is_events, "brownian has no jumps, and cannot be fitted to events");
}

std::vector<Point> parameter_changes(const Coordinates& coordinates, const Sample& sample, const Point& point,
                                     const std::vector<Point>& axes) {
  constexpr double shift = 1e-6;
  const std::vector<std::string> names = coordinates.names();
  const Parameters centre = in_data_units(coordinates.model_at(point), sample).parameters();
  std::vector<Point> changes(names.size(), Point(axes.size()));
  for (std::size_t i = 0; i < point.size(); ++i) {
    Point moved = point;
    const double step = point[i] > 0 ? -shift : shift;  // Away from the bounds of the family.
    moved[i] += step;
    const Parameters there = in_data_units(coordinates.model_at(moved), sample).parameters();
    for (std::size_t k = 0; k < names.size(); ++k) {
      const double slope = (there.at(names[k]) - centre.at(names[k])) / step;
      for (std::size_t axis = 0; axis < axes.size(); ++axis) changes[k][axis] += slope * axes[axis][i];
    }
  }
  return changes;
}

void complete(FamilyFit& fit, const Sample& sample, std::span<const double> log_masses) {
  const Parameters values = fit.model.parameters();
  for (FittedParameter& parameter : fit.parameters) {
    parameter.value = values.at(parameter.name);
    if (parameter.name == "minimum" && parameter.standard_error == 0) parameter.standard_error = NAN;
    set_interval(parameter, fit.family);
  }
  fit.log_likelihood = value_likelihood(log_masses, sample);
  fit.aic = 2 * (fit.parameters.size() - fit.log_likelihood);
  fit.bic = fit.parameters.size() * std::log(sample.count) - 2 * fit.log_likelihood;
}

FamilyFit fit_by_likelihood(const std::string& family, const Sample& sample, bool diffusion) {
  const Coordinates coordinates(family, sample, diffusion);
  // With a diffusion beside the jumps, many small ones and a few large ones are rival summits.
  const bool has_rivals = diffusion || family == "merton" || family == "kou";
  const Solution solution = search(coordinates, likelihood_of(sample), has_rivals ? 4 : 2);
  FamilyFit fit{.family = family,
                .model = in_data_units(coordinates.model_at(solution.point), sample),
                .converged = solution.converged,
                .identified = solution.identified};
  const std::vector<std::string> names = coordinates.names();
  const std::vector<Point> changes = parameter_changes(coordinates, sample, solution.point, solution.axes);
  for (std::size_t k = 0; k < names.size(); ++k) {
    const double variance = std::inner_product(changes[k].begin(), changes[k].end(), changes[k].begin(), 0.0);
    fit.parameters.push_back({.name = names[k], .standard_error = solution.axes.empty() ? NAN : std::sqrt(variance)});
  }
  complete(fit, sample, solution.predictions);
  return fit;
}

}  // namespace levykit::fitting
