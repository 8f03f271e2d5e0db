#pragma once

#include <complex>

#include "likelihood/step_groups.hpp"
#include "numerics/scoring.hpp"

namespace levykit::likelihood {

/// The likelihood of binned moves. The parameters are the mean of a step, the variance of log volatility and the power
/// of the level with which that changes, each group's log volatility, and then the coefficients of the log Lévy
/// density.
class StepLikelihood {
 public:
  static constexpr std::size_t mean = 0;
  static constexpr std::size_t spread = 1;
  static constexpr std::size_t spread_power = 2;
  static constexpr std::size_t first_volatility = 3;

  explicit StepLikelihood(const StepGroups& data);

  [[nodiscard]] std::size_t first_coefficient() const { return first_volatility + data_.groups.size(); }
  /// The magnitudes at which the density is needed: the lattice's jumps, then the far cells beyond them.
  [[nodiscard]] const std::vector<double>& sizes() const { return sizes_; }
  [[nodiscard]] const std::vector<double>& widths() const { return widths_; }
  /// The variance of the diffusion in one of a group's steps.
  [[nodiscard]] double variance(std::span<const double> parameters, std::size_t group) const;

  /// Each of `columns` has its values at `sizes` below zero, then at those above. With no coefficients there are no
  /// jumps.
  void score(const double* columns, std::span<const double> parameters, numerics::Score& score) const;

 private:
  struct Jumps;
  struct Bins;

  /// A group's variance of log volatility over that at the median level.
  [[nodiscard]] double spread_factor(std::span<const double> parameters, std::size_t group) const;
  [[nodiscard]] Jumps jumps_of(const double* columns, std::span<const double> coefficients) const;
  void add_group(std::size_t index, std::span<const double> parameters, const Jumps& jumps, Bins& bins) const;

  const StepGroups& data_;
  std::vector<double> sizes_;
  std::vector<double> widths_;
  std::size_t on_lattice_;
  std::vector<std::size_t> first_bin_{0};  ///< Of each group, then of the far cells.
  std::vector<std::size_t> far_cell_;      ///< For each size, the far cell that it falls in; past the last if none.
};

}  // namespace levykit::likelihood
