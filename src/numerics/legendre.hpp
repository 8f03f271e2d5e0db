#pragma once

#include <complex>

#include "numerics/quadrature.hpp"

namespace levykit::numerics {

/// A function on [-1, 1], as its values at the nodes of `gauss_rule` or as its coefficients of P_0 to P_15.
template <class Number>
using Legendre = std::array<Number, GaussRule::size>;

/// Row n gives coefficient n of the polynomial through the values at the nodes.
[[nodiscard]] const Legendre<Legendre<double>>& legendre_transform();

template <class Number>
[[nodiscard]] Legendre<Number> legendre_coefficients(const Legendre<Number>& values) {
  const auto& transform = legendre_transform();
  Legendre<Number> coefficients{};
  for (std::size_t n = 0; n < values.size(); ++n)
    for (std::size_t i = 0; i < values.size(); ++i) coefficients[n] += transform[n][i] * values[i];
  return coefficients;
}

/// An estimate of the polynomial's distance from the function: the size of its last two terms.
template <class Number>
[[nodiscard]] double legendre_error(const Legendre<Number>& coefficients) {
  return std::abs(coefficients[GaussRule::size - 1]) + std::abs(coefficients[GaussRule::size - 2]);
}

[[nodiscard]] Legendre<double> legendre_polynomials(double t);

/// The nodes, moved to [low, high].
[[nodiscard]] Legendre<double> nodes_between(double low, double high);

/// ∫ p(t) exp(izt) dt over [-1, 1], exactly and in the same time for any z (Filon's method), from p's first `count`
/// coefficients.
[[nodiscard]] std::complex<double> fourier_integral(const Legendre<double>& p, double z, std::size_t count);
[[nodiscard]] std::complex<double> fourier_integral(const Legendre<std::complex<double>>& p, double z);
/// The same from -1 to infinity, for a function that continues p smoothly and |z| of some hundreds.
[[nodiscard]] std::complex<double> fourier_integral_onwards(const Legendre<std::complex<double>>& p, double z);

}  // namespace levykit::numerics
