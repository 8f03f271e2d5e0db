#include "levykit/projection/projection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "numerics/kernels.hpp"
#include "numerics/steps.hpp"
#include "projection/collection.hpp"

namespace levykit {
namespace {

/// η(D), which is the unit of the rule D_m <= T. Where it is infinite, the far end of the window is the unit of size.
double reference_mass(const std::vector<projection::Nodes>& sides) {
  double mass = 0;
  for (const auto& nodes : sides)
    mass += nodes.axis.singular() ? std::pow(nodes.axis.window.far, 1 - nodes.axis.power)
                                  : numerics::extent_of(nodes.measure).sum;
  return mass;
}

/// The penalties of Theorem 4.1, times T. Constants that are not given are 0.1 when η(D) is 1 and jumps come at rate 1.
double penalty_rate(const ModelScore& model, const ProjectionOptions& options, double rate, double mass) {
  constexpr double constant = 0.1;
  switch (options.penalty.value_or(Penalty::b)) {
    case Penalty::a:
      return options.c * model.sup * rate + options.c1.value_or(constant * rate / mass) * model.dimension;
    case Penalty::b:
      return options.c * model.variance;
    default:
      return options.c * model.variance + options.c1.value_or(constant * rate) * model.sup +
             options.c2.value_or(constant * rate / mass) * model.dimension;
  }
}

/// The first thing that puts an estimate outside Theorem 4.1, or null.
const char* why_not_covered(const Projection& result, const JumpSample& sample, const ProjectionOptions& options) {
  if (!sample.visibility.thresholds.empty()) return "jumps were told from other moves by a threshold";
  if (!sample.cells.empty()) return "sizes were grouped into cells";
  if (!options.penalty && sample.rounding > 0) return "rounded sizes were spread over their step";
  if (!options.cells && !options.max_cells) return "the collection of models depends on the number of jumps";
  if (std::ranges::count(result.models, false, &ModelScore::admissible) > 0)
    return "the number of jumps ruled some models out";
  if (result.dispersion != 1) return "the penalty was scaled by the measured overdispersion";
  if (result.penalty != Penalty::b && (!options.c1 || (result.penalty == Penalty::c && !options.c2)))
    return "the penalty's constants come from the data";
  if (result.penalty == Penalty::a && result.window[0].near * result.window.back().near == 0)
    return "penalty a needs finitely many jumps in the window, which reaches 0";
  return nullptr;
}

}  // namespace

std::vector<double> Projection::raw_density(std::span<const double> sizes) const {
  std::vector<double> densities(sizes.size());
  BasisValues at;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    basis.evaluate(sizes[i], at);
    if (std::isnan(sizes[i])) densities[i] = NAN;
    if (!at.values.empty())
      densities[i] = basis.weight(sizes[i]) *
                     std::inner_product(at.values.begin(), at.values.end(), coefficients.begin() + at.first, 0.0);
  }
  return densities;
}

Projection project(const JumpSample& sample, const Window& window, const ProjectionOptions& options,
                   double dispersion) {
  check_options(options);
  require(sample.duration > 0 && std::isfinite(sample.duration), "the duration is {}; it must be positive",
          sample.duration);
  if (window.empty())
    return {.basis_kind = options.basis,
            .duration = sample.duration,
            .coverage = "Not covered by Theorem 4.1: there are no jumps."};
  projection::Collection collection(window, options, sample.count(), sample.visibility);
  double count = 0;
  for (projection::Nodes& nodes : collection.sides) {
    nodes.add_jumps(sample, !options.penalty);
    count += nodes.count;
  }

  std::vector<ModelScore> models = collection.scores();
  const double mass = reference_mass(collection.sides);
  const double scaling = options.penalty ? 1 : dispersion;
  for (ModelScore& model : models) {
    model.penalty = scaling * penalty_rate(model, options, count / sample.duration, mass) / sample.duration;
    model.criterion = model.penalty - model.norm;
    model.admissible = model.sup * mass <= count * (1 + 1e-9);
  }
  // If too few jumps admit no model, the smallest stands in.
  const ModelScore& best = *std::ranges::min_element(models, {}, [](const ModelScore& model) {
    return std::tuple(!model.admissible, model.admissible ? model.criterion : 0, model.dimension);
  });

  Projection result = collection.fit(best);
  result.penalty = options.penalty.value_or(Penalty::b);
  result.dispersion = scaling;
  result.duration = sample.duration;
  result.squared_error = best.variance / sample.duration;
  result.models = std::move(models);
  result.confidence_ball = confidence_ball(result);
  const char* reason = why_not_covered(result, sample, options);
  result.covered = reason == nullptr;
  result.coverage = result.covered
                        ? "Covered by Theorem 4.1, if the jumps are those of a Lévy process and its density against "
                          "the reference measure is positive, bounded and square-integrable on the window."
                        : fmt::format("Not covered by Theorem 4.1: {}.", reason);
  return result;
}

Projection project_density(const std::function<double(double)>& density, const Window& window,
                           const ProjectionOptions& options, std::span<const double> breaks) {
  check_options(options);
  require(!window.empty(), "`--window` is empty");
  // A density is no polynomial, and may be steep at either end, so it needs short spans.
  std::vector<double> cuts(breaks.begin(), breaks.end());
  for (const auto [sign, near, far] : window) {
    for (int step = 1; step < 64; ++step) cuts.push_back(sign * std::lerp(near, far, step / 64.0));
    for (const double size : numerics::geometric_steps(far, std::max(near, 1e-15 * far), 1 / 1.25))
      cuts.push_back(sign * size);
  }
  projection::Collection collection(window, options, 1e5, {}, cuts);
  for (projection::Nodes& nodes : collection.sides) nodes.add_density(density);
  std::vector<ModelScore> models = collection.scores();
  Projection result = collection.fit(models.back());
  result.duration = 1;
  result.squared_error = models.back().variance;
  result.models = std::move(models);
  return result;
}

double poisson_integral(const JumpSample& sample,
                        const std::function<std::vector<double>(std::span<const double>)>& f) {
  std::vector<double> sizes = sample.sizes;
  for (const SizeCell& cell : sample.cells) sizes.push_back(std::midpoint(cell.low, cell.high));
  std::vector<double> values = f(sizes);
  require(values.size() == sizes.size(), "the function gave {} values for {} sizes", values.size(), sizes.size());
  for (std::size_t i = 0; i < sample.cells.size(); ++i) values[sample.sizes.size() + i] *= sample.cells[i].count;
  return numerics::extent_of(values).sum;
}

}  // namespace levykit
