#include "model/spectrum.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "levykit/core/monitor.hpp"
#include "numerics/parallel.hpp"
#include "numerics/special.hpp"

namespace levykit::model {
namespace {

constexpr double log_negligible = -38;
constexpr double panel_ratio = 1.5;

}  // namespace

Spectrum::Spectrum(const Model& model, double time) : model_(model), time_(time) {
  double highest = infinity;
  for (const Model::Term& term : model.parts()) {
    closed_form_ = closed_form_ && term.measure->has_closed_exponent();
    highest = std::min(highest, term.measure->highest_frequency());
  }
  budget_ = closed_form_ ? 6000 : 700;
  has_mean = std::isfinite(model.mean());
  if (model.sigma() == 0 && model.activity_index() < 0) expected_jumps_ = time * model.moment(0);
  if (expected_jumps_ < -log_negligible) {
    no_jump = std::exp(-expected_jumps_);
    weight = numerics::gamma_cdf(2, expected_jumps_);
  }
  choose_normal(highest);
  cover_start();

  // Jumps near a lattice make φ come back long after it has died, so only the diffusion ends the search early.
  const double damped = std::sqrt(-2 * log_negligible / time) / model.sigma();
  const double last = std::min({highest, 0x1p300 / spread, std::max(damped, 9 / spread)});
  int quiet = 0;
  for (double low = 1 / spread; low < last && (quiet < 2 || low * spread < 0x1p20);) {
    const double high = low * (quiet > 0 ? 2 : panel_ratio);
    quiet = cover(low, high, 0) ? quiet + 1 : 0;
    low = high;
    // Listed sizes never let φ decay, and panels that cannot follow it would add only noise.
    if (budget_ == 0 && !model.atoms().empty()) break;
  }
  error = std::max(error, 1e-14);
}

Spectrum::Complex Spectrum::log_characteristic(double u) const {
  Complex sum;
  for (const Model::Term& term : model_.parts()) sum += term.measure->exponent(u) - term.sigma * term.sigma * u * u / 2;
  return time_ * sum;
}

void Spectrum::choose_normal(double highest) {
  // The scale is where |φ| starts to fall, or over a short step has made a small share of all the fall that it will.
  const double whole_fall = expected_jumps_ < infinity ? expected_jumps_ * 10 : -log_characteristic(highest).real();
  const double fall = whole_fall < 250 ? whole_fall / 1000 : 0.25;
  double frequency = 0x1p-400;
  for (const double stride : {0x1p8, 2.0})
    while (frequency * stride < highest && -log_characteristic(frequency * stride).real() < fall) frequency *= stride;
  require(frequency > 0x1p-400, "the law over a time of {} is too wide to compute", time_);
  const double bulk = log_characteristic(frequency).imag() / frequency;
  centre = no_jump > 0 ? 0 : bulk;
  if (has_mean) {
    centre = 0;
    for (const Model::Term& term : model_.parts()) centre += time_ * term.measure->own_drift();
    if (no_jump > 0 && weight > 0) centre *= -std::expm1(-expected_jumps_) / weight;
  }
  spread = std::max(0.5 / frequency, std::abs(centre - bulk));
}

Spectrum::Complex Spectrum::remainder(double u, Complex logarithm) const {
  const Complex normal(-spread * spread * u * u / 2, centre * u);
  // Near zero the terms cancel, and their differences from 1 keep the digits.
  if (std::norm(normal) < 1 && std::norm(logarithm) < 1)
    return numerics::expm1(logarithm) - no_jump * logarithm - weight * numerics::expm1(normal);
  const Complex one_jump = logarithm + expected_jumps_;
  const Complex rest = no_jump > 0 ? no_jump * (numerics::expm1(one_jump) - one_jump) : std::exp(logarithm);
  return normal.real() > -700 ? rest - weight * std::exp(normal) : rest;
}

Spectrum::Panel Spectrum::fit(double low, double high) const {
  const auto nodes = numerics::nodes_between(low, high);
  numerics::Legendre<Complex> logs;
  if (closed_form_ || low * spread < 1) {
    for (std::size_t i = 0; i < nodes.size(); ++i) logs[i] = log_characteristic(nodes[i]);
  } else {
    numerics::parallel_for(nodes.size(), [&](std::size_t i) { logs[i] = log_characteristic(nodes[i]); });
  }
  Panel panel{.low = low, .high = high};
  const bool has_normal = low * spread < 9;
  if (no_jump == 0)
    panel.carrier = has_normal ? centre : (logs.back() - logs.front()).imag() / (nodes.back() - nodes.front());

  numerics::Legendre<double> falls;
  double peak = 0;
  double rounding = 0;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Complex value = remainder(nodes[i], logs[i]) * std::polar(1.0, -nodes[i] * panel.carrier);
    peak = std::max(peak, std::abs(value));
    falls[i] = logs[i].real();
    rounding = std::max(rounding, 1e-15 * std::abs(logs[i]) * std::exp(falls[i]));
    for (auto& order : panel.orders) order[i] = std::exchange(value, value / nodes[i]);
  }
  for (auto& order : panel.orders) order = numerics::legendre_coefficients(order);
  panel.error = numerics::legendre_error(panel.orders[1]) * (high - low);

  // A peak of φ may hide between nodes where its logarithm is not followed closely.
  const double doubt = 10 * numerics::legendre_error(numerics::legendre_coefficients(falls));
  const bool may_hide = doubt > 1 && std::ranges::max(falls) + doubt > log_negligible;
  panel.negligible = !has_normal && !may_hide && peak < std::exp(log_negligible);
  const double tolerance = (closed_form_ ? 1e-13 : 1e-11) + rounding;
  panel.fits = !may_hide && panel.error <= tolerance;
  if (has_mean && high * spread <= 1) {
    numerics::Legendre<double> real_parts;
    std::ranges::transform(panel.orders[2], real_parts.begin(), [](Complex c) { return c.real(); });
    panel.fits = panel.fits && numerics::legendre_error(real_parts) * (high - low) <= 10 * tolerance * spread;
  }
  return panel;
}

bool Spectrum::cover(double low, double high, int depth) {
  stop_if_asked();
  const Panel panel = fit(low, high);
  if (budget_ > 0) --budget_;
  if (panel.negligible) return true;
  if (!panel.fits && budget_ > 0 && depth < 14) {
    const bool left = cover(low, (low + high) / 2, depth + 1);
    const bool right = cover((low + high) / 2, high, depth + 1);
    smooth_from_ = panels_.size();
    return left && right;
  }
  panels_.push_back(panel);
  error += panel.error;
  if (!panel.fits || low * spread < 9) smooth_from_ = panels_.size();
  return false;
}

/// Covers the frequencies below 1/spread, whose panels do not count against the budget.
void Spectrum::cover_start() {
  const std::size_t budget = budget_;
  const int deepest = closed_form_ && !has_mean ? 500 : 100;
  double high = 1 / spread;
  Panel first = fit(0, high);
  for (int depth = 0; !first.fits && depth < deepest; ++depth) {
    cover(high / 2, high, 0);
    first = fit(0, high /= 2);
  }
  const double index = std::min(model_.tail_index(Side::down), model_.tail_index(Side::up));
  if (!first.fits && has_mean && index < 2) {
    // Here r(u)/u² is a multiple of u^(index - 2), whose integral no polynomial gives.
    first.orders[2] = {remainder(high, log_characteristic(high)).real() / (high * high) / (index - 1)};
  }
  panels_.push_back(first);
  error += first.error;
  smooth_from_ = panels_.size();
  budget_ = budget;
}

Spectrum::Complex Spectrum::integral(std::size_t order, double x) const {
  Complex sum;
  for (std::size_t j = 0; j < panels_.size(); ++j) {
    const Panel& panel = panels_[j];
    const double half = (panel.high - panel.low) / 2;
    const double turning = panel.carrier - x;
    const Complex factor = std::polar(half, (panel.low + half) * turning);
    if (j >= smooth_from_ && std::abs(half * turning) > 200)
      return sum + factor * numerics::fourier_integral_onwards(panel.orders[order], half * turning);
    sum += factor * numerics::fourier_integral(panel.orders[order], half * turning);
  }
  return sum;
}

}  // namespace levykit::model
