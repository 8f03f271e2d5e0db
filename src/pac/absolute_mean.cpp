#include "pac/absolute_mean.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace levykit::pac {
namespace {

/// Weights that give a function's two highest Legendre coefficients from its values at the rule's nodes.
const auto& highest_coefficients() {
  static const auto weights = [] {
    constexpr std::size_t size = numerics::GaussRule::size;
    const numerics::GaussRule& rule = numerics::gauss_rule();
    std::array<std::array<double, size>, 2> rows{};
    for (const unsigned k : {0, 1})
      for (std::size_t i = 0; i < size; ++i)
        rows[k][i] = (size - k - 0.5) * rule.weights[i] * std::legendre(size - 1 - k, rule.nodes[i]);
    return rows;
  }();
  return weights;
}

}  // namespace

AbsoluteMean::AbsoluteMean(const Model& model, double shortest, double longest, double farthest) {
  const ProcessNorms process = norms_of(model);
  const double widest = process.mean_norm_bound(longest);
  const double first = std::log(1e-3 / (widest + farthest));
  double log_high = first;
  const auto add_above = [&](double width) {
    add_panel(model, log_high, log_high + width);
    log_high += width;
  };
  const double last = std::log(1e3 / process.mean_norm_bound(shortest));
  while (log_high < std::min(last, 600.0)) add_above(1);
  for (int i = 0; i < 4; ++i) add_above(4);
  highest_ = std::exp(log_high);

  // Heavy tails keep the integrand away from its limit at 0 over many more decades.
  double log_low = first;
  for (int i = 0; i < 20 && longest * process.large_mean(1e-2 / std::exp(log_low)) > 1e-10 * widest; ++i) {
    add_panel(model, log_low - 4, log_low);
    log_low -= 4;
  }
  lowest_ = std::exp(log_low);
  // The integral up to x is E h(X) for an h with h'' <= x and |h'| < 2, which Dynkin's formula bounds.
  const double size = std::numbers::pi / lowest_;
  head_per_time_ = lowest_ * (process.gaussian_trace + process.small_variance(size)) / 2 + 4 * process.large_mean(size);
}

void AbsoluteMean::add_panel(const Model& model, double log_low, double log_high) {
  const numerics::GaussRule& rule = numerics::gauss_rule();
  const double half = (log_high - log_low) / 2;
  const double mean = model.mean();
  Panel& panel = panels_.emplace_back();
  std::array<std::complex<double>, 2> coefficients{};
  for (std::size_t i = 0; i < rule.nodes.size(); ++i) {
    const double x = std::exp(log_low + half * (1 + rule.nodes[i]));
    const std::complex<double> exponent = model.exponent(x) - std::complex(0.0, mean * x);
    panel.frequency[i] = x;
    panel.weight[i] = half * rule.weights[i] / x;
    panel.decay[i] = std::min(exponent.real(), 0.0);
    panel.turn[i] = model.is_symmetric() ? 0 : exponent.imag();
    panel.total_weight += panel.weight[i];
    for (const std::size_t k : {0, 1})
      coefficients[k] += highest_coefficients()[k][i] * std::complex(panel.decay[i], panel.turn[i]);
  }
  panel.least_decay = std::ranges::max(panel.decay);
  const double roughness = std::abs(coefficients[0]) + std::abs(coefficients[1]);
  panel.roughness = roughness > -1e-3 * std::ranges::min(panel.decay) ? roughness : 0;
}

double AbsoluteMean::operator()(double u, double t, double offset) const {
  constexpr double most_turn = 16;
  const double time = u + t;
  double integral = time * head_per_time_ + lowest_ * offset * offset / 2 + 2 / highest_;
  for (const Panel& panel : panels_) {
    // Where the exponent is rough, the nodes may miss the places where it comes back to 0.
    if (time * panel.roughness > 1e-3) {
      integral += 2 * panel.total_weight;
      continue;
    }
    if (time * panel.least_decay < -30) {
      integral += panel.total_weight;
      continue;
    }
    Nodes phase;
    for (std::size_t i = 0; i < phase.size(); ++i) phase[i] = (u - t) * panel.turn[i] + offset * panel.frequency[i];
    const auto [least, most] = std::ranges::minmax(phase);
    for (std::size_t i = 0; i < phase.size(); ++i) {
      const double lost = -std::expm1(time * panel.decay[i]);
      const double half_sine = most - least > most_turn ? 1 : phase[i] == 0 ? 0 : std::sin(phase[i] / 2);
      integral += panel.weight[i] * (lost + (1 - lost) * 2 * half_sine * half_sine);
    }
  }
  return 2 / std::numbers::pi * integral;
}

}  // namespace levykit::pac
