#pragma once

#include "levykit/likelihood/log_spline.hpp"
#include "numerics/scoring.hpp"

namespace levykit::likelihood {

/// Counts of jumps in cells, and their Poisson likelihood.
struct JumpCells {
  /// Two jumps' worth, spread over the window, give the weights a scale where there are few or they are tied.
  static constexpr double spread_weight = 2;

  explicit JumpCells(const SideJumps& jumps, std::size_t cell_count = 256);
  JumpCells(const JumpCells&) = delete;
  JumpCells& operator=(const JumpCells&) = delete;
  virtual ~JumpCells() = default;

  /// For the log density that is this combination of `columns`. The expected numbers of jumps are written to `means`.
  virtual void score(const double* columns, std::span<const double> coefficients, std::vector<double>& means,
                     numerics::Score& score) const;
  [[nodiscard]] virtual std::vector<double> expected_counts(const std::vector<double>& means) const { return means; }
  /// Whether each thing counted is one jump, so that exact sizes and counts can be relied on.
  [[nodiscard]] virtual bool counts_jumps() const { return true; }

  std::vector<double> edges;
  std::vector<double> sizes;    ///< The middle of each cell.
  std::vector<double> counts;   ///< Over the dispersion, as the exposure in `offsets` is.
  std::vector<double> weights;  ///< How many jumps the data shows in each cell. The priors are scaled to these.
  std::vector<double> offsets;  ///< The log of each cell's expected count when all coefficients are 0.
  std::vector<double> shifts;   ///< The log density then.
  double total = 0;
};

enum class Terms { tempered_stable, all };

/// The log-spline under the likelihood of `cells`, which were made from `jumps`.
[[nodiscard]] DensityCurve fit_to_cells(const JumpCells& cells, const SideJumps& jumps, Terms terms);

}  // namespace levykit::likelihood
