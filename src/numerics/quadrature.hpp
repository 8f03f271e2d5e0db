#pragma once

#include <array>
#include <functional>

namespace levykit::numerics {

/// The Gauss-Legendre rule on [-1, 1], with its nodes in increasing order.
struct GaussRule {
  static constexpr std::size_t size = 16;
  std::array<double, size> nodes;
  std::array<double, size> weights;
};

[[nodiscard]] const GaussRule& gauss_rule();

/// One application of that rule: exact for polynomials of degree 31.
template <class Function>
[[nodiscard]] auto gauss(const Function& f, double low, double high) {
  const GaussRule& rule = gauss_rule();
  const double half = (high - low) / 2;
  decltype(f(low)) sum{};
  for (std::size_t i = 0; i < GaussRule::size; ++i) sum += rule.weights[i] * f(low + half * (1 + rule.nodes[i]));
  return sum * half;
}

/// Adaptive Gauss-Kronrod quadrature over a finite interval, to a tolerance relative to ∫|f| or an absolute one.
[[nodiscard]] double integrate(const std::function<double(double)>& f, double low, double high,
                               double tolerance = 1e-11, double absolute_tolerance = 0);

}  // namespace levykit::numerics
