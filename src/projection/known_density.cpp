#include "projection/known_density.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "numerics/quadrature.hpp"
#include "numerics/size_at_level.hpp"

namespace levykit::projection {

double size_with_rate(const Model& model, Side side, double rate) {
  const auto size = numerics::size_at_level([&](double tried) { return model.tail_mass(side, tried); }, rate);
  require(size.has_value(), "jumps of this process come {} times per unit of time only at extreme sizes; rescale it",
          rate);
  return *size;
}

Window window_for(const Model& model, const std::optional<std::array<double, 2>>& given) {
  if (given) return window_between((*given)[0], (*given)[1]);
  require(model.largest_jump() > 0, "the process {} has no jumps", model.description());
  const Side side = model.tail_mass(Side::down, 0) > model.tail_mass(Side::up, 0) ? Side::down : Side::up;
  const double rate = std::min(10.0, 0.9 * model.tail_mass(side, 0));
  const double near = size_with_rate(model, side, rate);
  const double far = size_with_rate(model, side, rate / 50);
  // Listed sizes must lie inside the window, and not on its ends.
  const double margin = model.atoms().empty() ? 1 : 1.25;
  return {{side == Side::up ? 1 : -1, near / margin, far * margin}};
}

double rate_in(const Model& model, const Window& window) {
  double rate = 0;
  for (const SideWindow& side : window) rate += model.moment(side_of(side), 0, side.near, side.far);
  return rate;
}

KnownDensity::KnownDensity(Model model, Window window, ProjectionOptions options)
    : model_(std::move(model)), window_(std::move(window)), options_(std::move(options)) {
  require(model_.atoms().empty(), "listed sizes have no density to estimate; use a model that has one");
  require(rate_in(model_, window_) > 0, "the process {} has no jumps in `--window`", model_.description());
  for (const SideWindow& side : window_) {
    const double least = side.near > 0 ? side.near : 1e-6 * side.far;
    add_breaks(side, least, side.far, 1e-12 * model_.moment(side_of(side), 0, least, side.far), 36);
  }
  ProjectionOptions smallest = options_;
  smallest.max_cells.reset();
  smallest.cells = 1;
  const Basis basis = project_with(smallest).basis;
  for (std::size_t side = 0; side < basis.axes.size(); ++side) measure(basis, side);
}

/// Halves a span until a short rule finds the mass that the model says it has, which places its steps and peaks.
void KnownDensity::add_breaks(const SideWindow& side, double low, double high, double tolerance, int halvings_left) {
  const double middle = (low + high) / 2;
  const double half = (high - low) / 2;
  const auto at = [&](double node) { return model_.density(side.sign * (middle + node * half)); };
  const double by_rule = half * (8 * at(0) + 5 * (at(-std::sqrt(0.6)) + at(std::sqrt(0.6)))) / 9;
  const double mass = model_.moment(side_of(side), 0, low, high);
  if (halvings_left == 0 || std::abs(by_rule - mass) <= tolerance + 1e-7 * mass) return;
  const double cut = std::sqrt(low * high);
  add_breaks(side, low, cut, tolerance, halvings_left - 1);
  breaks_.push_back(side.sign * cut);
  add_breaks(side, cut, high, tolerance, halvings_left - 1);
}

void KnownDensity::measure(const Basis& basis, std::size_t side_index) {
  const auto& axis = basis.axes[side_index];
  const SideWindow& side = axis.window;
  const auto relative = [&](double size) { return model_.density(side.sign * size) / axis.weight(size); };
  if (side.near == 0) {
    const double tiny = 1e-30 * side.far;
    const auto square_per_decade = [&](double size) {
      return relative(size) * model_.density(side.sign * size) * size;
    };
    require(relative(tiny * 1e-10) <= 1.001 * relative(tiny) &&
                square_per_decade(tiny * 1e-10) <= 0.1 * square_per_decade(tiny),
            "near 0 the density is unbounded or not square-integrable against this reference measure (Assumption 1); "
            "start `--window` above 0, or change `--reference`");
  }
  std::vector<double> edges{side.near, side.far};
  while (edges.back() / 1.25 > std::max(side.near, 1e-30 * side.far)) edges.push_back(edges.back() / 1.25);
  for (int step = 1; step < 256; ++step) edges.push_back(axis.magnitude(step / 256.0));
  for (const double size : breaks_)
    if (side.contains(size)) edges.push_back(std::abs(size));
  std::ranges::sort(edges);
  const auto square = [&](double size) {
    const double value = relative(size);
    largest_ = std::max(largest_, value);
    return value * value * axis.weight(size);
  };
  for (std::size_t i = 1; i < edges.size(); ++i) squared_norm_ += numerics::gauss(square, edges[i - 1], edges[i]);
  for (const double end : {side.near, side.far})
    if (end > 0) square(end);
}

Projection KnownDensity::project_with(const ProjectionOptions& options) const {
  return project_density([&](double size) { return model_.density(size); }, window_, options, breaks_);
}

Projection KnownDensity::projection(int cells, int degree) const {
  ProjectionOptions one = options_;
  one.max_cells.reset();
  one.cells = cells;
  if (one.basis != BasisKind::trigonometric) one.degree = degree;
  return project_with(one);
}

ModelRisk KnownDensity::risk(const ModelScore& score, double duration) const {
  const double squared_bias = std::max(0.0, squared_norm_ - score.norm);
  const double variance = score.variance / duration;
  return {score.cells,
          score.degree,
          score.dimension,
          score.sup,
          squared_bias,
          variance,
          largest_ * score.dimension / duration,
          squared_bias + variance};
}

std::vector<ModelRisk> KnownDensity::risks(double duration) const {
  std::vector<ModelRisk> risks;
  for (const ModelScore& score : project_with(options_).models) risks.push_back(risk(score, duration));
  return risks;
}

}  // namespace levykit::projection
