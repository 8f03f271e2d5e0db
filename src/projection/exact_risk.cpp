#include "levykit/projection/exact_risk.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"
#include "projection/known_density.hpp"

namespace levykit {

ExactRisk exact_risk(const Model& model, const ExactRiskOptions& options) {
  if (options.duration) bounds::require_positive("`--duration`", *options.duration);
  ProjectionOptions collection = options.basis.projection();
  collection.max_cells = options.max_cells;
  const projection::KnownDensity density(model, projection::window_for(model, options.basis.window), collection);
  const double rate = projection::rate_in(model, density.window());
  require(options.duration || std::isfinite(rate), "the window has infinitely many jumps, so give `--duration`");
  ExactRisk result{.model = model.description(),
                   .duration = options.duration.value_or(1000 / rate),
                   .squared_norm = density.squared_norm(),
                   .largest_density = density.largest()};
  result.expected_jumps = rate * result.duration;
  result.models = density.risks(result.duration);
  result.oracle = std::ranges::min(result.models, {}, &ModelRisk::risk);
  result.projection = density.projection(result.oracle.cells, result.oracle.degree);
  return result;
}

}  // namespace levykit
