#include "study/jump_experiment.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"
#include "numerics/parallel.hpp"

namespace levykit::study {
namespace {

double checked_rate(const Model& model, const Window& window) {
  const double rate = projection::rate_in(model, window);
  require(rate > 0, "the process {} has no jumps in `--window`", model.description());
  require(std::isfinite(rate), "`--window` holds infinitely many jumps, which cannot be simulated; start it above 0");
  return rate;
}

}  // namespace

Model usual_model() { return {"vg", {{"c", 2}, {"g", 2}, {"m", 2}}}; }

void check_increasing(const char* flag, std::span<const double> values) {
  require(!values.empty() && values.size() <= 32, "{} has {} items; give from 1 to 32", flag, values.size());
  for (const double value : values) bounds::require_positive(flag, value);
  require(std::ranges::adjacent_find(values, std::greater_equal{}) == values.end(), "the items of {} must increase",
          flag);
}

JumpExperiment::JumpExperiment(const Model& model, const std::optional<std::array<double, 2>>& window)
    : window_(projection::window_for(model, window)),
      rate_(checked_rate(model, window_)),
      sampler_(model, window_.front().near, std::max(window_.front().far, window_.back().far)) {
  const auto ends = [](const SideWindow& side) { return std::minmax({side.sign * side.near, side.sign * side.far}); };
  setting_ = fmt::format("{}; sizes {:.3g} to {:.3g}, where {:.3g} jumps come per unit of time", model.description(),
                         ends(window_.front()).first, ends(window_.back()).second, rate_);
}

JumpSample JumpExperiment::draw(Seed seed, double expected_jumps) const {
  JumpSample sample{.duration = expected_jumps / rate_};
  sample.sizes = sampler_.sizes(seed, sample.duration);
  const double low = window_.front().sign < 0 ? -window_.front().far : 0;
  const double high = window_.back().sign > 0 ? window_.back().far : 0;
  std::size_t kept = 0;
  for (const double size : sample.sizes) {
    sample.sizes[kept] = size;
    kept += (size >= low) & (size <= high);
  }
  sample.sizes.resize(kept);
  return sample;
}

void JumpExperiment::require_affordable(double expected_jumps, double runs) const {
  bounds::require_positive("`--jumps`", expected_jumps);
  const double drawn = expected_jumps * sampler_.rate() / rate_;
  require(drawn <= 5e7, "one run would draw {:.2g} jumps, and the most is 5e7; lower `--jumps`", drawn);
  study::require_affordable(drawn * runs);
}

ProjectionOptions fixed_model(const BasisOptions& basis, int cells) {
  ProjectionOptions options = basis.projection();
  options.cells = cells;
  if (basis.basis != BasisKind::trigonometric) options.degree = basis.degree.value_or(1);
  return options;
}

double squared_distance(const Projection& one, const Projection& other) {
  double sum = 0;
  for (std::size_t i = 0; i < one.coefficients.size(); ++i)
    sum += std::pow(one.coefficients[i] - other.coefficients[i], 2);
  return sum;
}

Losses::Losses(const projection::KnownDensity& density, std::vector<ModelRisk> models)
    : models_(std::move(models)), projections_(models_.size()) {
  numerics::parallel_for(models_.size(), [&](std::size_t i) {
    projections_[i] = density.projection(models_[i].cells, models_[i].degree);
  });
}

double Losses::operator()(const Projection& estimate) const {
  const auto model = std::ranges::find_if(
      models_, [&](const ModelRisk& each) { return each.cells == estimate.cells && each.degree == estimate.degree; });
  const Projection& truth = projections_.at(model - models_.begin());
  return model->squared_bias + squared_distance(estimate, truth);
}

Measured log_slope(const StudyCurve& curve) {
  double centre = 0;
  for (const double x : curve.x) centre += std::log(x) / curve.x.size();
  double squares = 0;
  double products = 0;
  double variance = 0;
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    const double offset = std::log(curve.x[i]) - centre;
    squares += offset * offset;
    products += offset * std::log(curve.y[i]);
    variance += std::pow(offset * curve.errors[i] / curve.y[i], 2);
  }
  return Measured(products, std::sqrt(variance)).over(squares);
}

}  // namespace levykit::study
