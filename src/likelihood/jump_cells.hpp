#pragma once

#include "levykit/likelihood/log_spline.hpp"
#include "numerics/scoring.hpp"

namespace levykit::likelihood {

/// Counts of jumps in cells, and their Poisson likelihood.
struct JumpCells {
  explicit JumpCells(const SideJumps& jumps);

  /// For the log density that is this combination of `columns`. The expected counts are written to `means`.
  void score(const double* columns, std::span<const double> coefficients, std::vector<double>& means,
             numerics::Score& score) const;

  std::vector<double> edges;
  std::vector<double> sizes;    ///< The middle of each cell.
  std::vector<double> counts;   ///< Over the dispersion, as the exposure in `offsets` is.
  std::vector<double> offsets;  ///< The log of each cell's expected count when all coefficients are 0.
  std::vector<double> shifts;   ///< The log density then.
  double total = 0;
};

}  // namespace levykit::likelihood
