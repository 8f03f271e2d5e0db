#pragma once

#include <complex>
#include <span>

namespace levykit::likelihood {

/// A normal law on the lattice, in units of its spacing.
struct LatticeNormal {
  double center;
  double variance;  ///< At least 0.5.
  double weight;
  double own_variance;  ///< The part of the variance that the volatility sets.
  double spread_slope;  ///< Of its log volatility in the spread.
};

/// `laws` is four rows of a power of two, 64 or more, of points. Adds the masses to the first, and their derivatives
/// in the centre, the log volatility and the spread to the others. The centre is within a point of the middle.
void add_normal(const LatticeNormal& normal, std::span<double> laws);

/// exp(time × exponent), for exponents whose real part is not positive.
void exponentiate(std::span<const std::complex<double>> exponents, double time, std::complex<double>* out);

}  // namespace levykit::likelihood
