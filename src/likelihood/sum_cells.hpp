#pragma once

#include "levykit/likelihood/listed_jumps.hpp"
#include "likelihood/cell_sums.hpp"
#include "likelihood/jump_cells.hpp"

namespace levykit::likelihood {

/// Counts of moves in cells, and their likelihood when each is the sum of its step's jumps.
class SumCells : public JumpCells {
 public:
  SumCells(const SideJumps& moves, double steps);

  /// Gives the law of what else is in a step: jumps of listed sizes, and those of the other side.
  void set_shifts(const std::vector<Outcome>& others);
  /// Sets the weights to the law of a step's largest jump under a first fit, since sums lie beyond their terms.
  void weigh_by(const DensityCurve& curve);
  /// The law of the total of a step's jumps with this density.
  [[nodiscard]] std::vector<Outcome> total_of(const DensityCurve& curve) const;

  void score(const double* columns, std::span<const double> coefficients, std::vector<double>& means,
             numerics::Score& score) const override;
  [[nodiscard]] std::vector<double> expected_counts(const std::vector<double>& means) const override;
  [[nodiscard]] bool counts_jumps() const override { return false; }

 private:
  [[nodiscard]] std::vector<double> rates_of(const DensityCurve& curve) const;
  [[nodiscard]] std::vector<double> rates_of(const std::vector<double>& means) const;
  /// Turns laws of this side's total, stored one after another, into laws of what is counted.
  void shift(std::vector<double>& laws) const;

  CellSums sums_;
  double steps_;                  ///< Over the dispersion, as the counts are.
  double step_;                   ///< The time of one.
  std::vector<double> observed_;  ///< Laid out as a law. The first is of all steps that end in no cell.
  std::vector<double> shifting_;  ///< For each place in a law, the chance of getting there from each. Empty for none.
};

}  // namespace levykit::likelihood
