#include "levykit/model/law.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "model/law_method.hpp"
#include "model/measure.hpp"

namespace levykit {

namespace {

Model without_listed_sizes(const Model& model) {
  Model rest("brownian", {});
  for (const Model& term : model.terms())
    rest = rest + (term.atoms().empty() ? term : Model("brownian", {{"sigma", term.sigma()}}));
  return rest;
}

}  // namespace

Law::Law(const Model& model, double time) {
  require(time > 0 && time < model::infinity, "the time is {}; it must be positive and finite", time);
  bool has_density = model.sigma() > 0;
  for (const Model::Term& term : model.parts()) {
    shift_ += time * term.location();
    for (const Side side : model::both_sides) has_density = has_density || term.measure->shape(side).has_jumps;
  }
  if (model.sigma() == 0 && model.activity_index() < 1) {
    if (model.largest_jump(Side::down) == 0) lowest_ = shift_;
    if (model.largest_jump(Side::up) == 0) highest_ = shift_;
  }
  if (!has_density) method_ = model::discrete_law(model.atoms(), time);
  if (!method_) method_ = model::fourier_law(model, time);
  if (has_density && method_->error() > 1e-10 && !model.atoms().empty())
    if (auto mixture = model::discrete_law(model.atoms(), time, model::fourier_law(without_listed_sizes(model), time)))
      method_ = std::move(mixture);
}

double Law::density(double x) const {
  if (std::isnan(x)) return x;
  return x < lowest_ || x > highest_ || std::isinf(x) ? 0 : std::max(0.0, method_->density(x - shift_));
}

double Law::cdf(double x) const {
  if (std::isnan(x)) return x;
  if (x >= highest_) return 1;
  return x < lowest_ || std::isinf(x) ? 0 : std::clamp(method_->cdf(x - shift_), 0.0, 1.0);
}

double Law::quantile(double probability) const {
  require(probability >= 0 && probability <= 1, "a probability is {}; it must be from 0 to 1", probability);
  if (probability == 0 || probability == 1) return probability == 0 ? lowest_ : highest_;
  return std::clamp(shift_ + method_->quantile(probability), lowest_, highest_);
}

double Law::expected_excess(Side side, double x) const {
  if (std::isnan(x)) return x;
  if (side == Side::up ? x >= highest_ : x <= lowest_) return 0;
  return std::isinf(x) ? model::infinity : std::max(0.0, method_->expected_excess(side, x - shift_));
}

double Law::error() const { return method_->error(); }

}  // namespace levykit
