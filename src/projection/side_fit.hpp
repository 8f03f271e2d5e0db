#pragma once

#include "projection/nodes.hpp"

namespace levykit::projection {

/// The sums that selection needs of one model on one side.
struct SideSums {
  int dimension = 0;
  double sup = 0;  ///< Infinite if the functions could not be made orthonormal.
  double variance = 0;
  double norm = 0;
};

/// One model's orthonormal basis on one side, in the form of `Basis::tables`, and the coefficients in it.
struct SideFit {
  std::vector<double> table;
  std::vector<double> coefficients;
};

/// The sums for each degree from 0 to `degree`, which share their work, and the fit of the last.
[[nodiscard]] std::vector<SideSums> fit_polynomials(const Nodes& nodes, int cells, int degree, SideFit& fit);

/// Splines and waves are made orthonormal through their Gram matrix, as (2.12) allows.
[[nodiscard]] SideSums fit_splines(const Nodes& nodes, int cells, int degree, SideFit& fit);
/// The sums for each of the increasing numbers of frequencies, and the fit of the last.
[[nodiscard]] std::vector<SideSums> fit_waves(const Nodes& nodes, std::span<const int> frequencies, SideFit& fit);

}  // namespace levykit::projection
