#pragma once

#include <array>
#include <cstddef>

#include "pac/loss_function.hpp"

// The passes over the rows in one step of the interior-point method in solver.cpp.

namespace levykit::pac {

inline constexpr std::size_t block_rows = 256;
using BlockColumn = std::array<double, block_rows>;

/// The state of some rows. Each has a slope, its distances to the loss's `high` and `low`, and their multipliers.
struct RowBlock {
  const BlockColumn* x;  ///< One for each feature.
  BlockColumn y, slope, headroom, footroom, above, below;
  BlockColumn residual, weight;                    ///< Of the Newton system.
  BlockColumn slope_step, above_step, below_step;  ///< After `predict`, the last two hold second-order terms.
};

/// How far a step may go, as reciprocals: one for the slopes and one for the multipliers.
struct StepLimits {
  double slope = 0;
  double multiplier = 0;
};

/// What a pass adds up. Vectors have an entry for each feature.
struct PassSums {
  double* gram;      ///< The lower triangle of X' diag(weight) X, by columns.
  double* right;     ///< The Newton system's right side, or the corrector's change to it.
  double* centring;  ///< The right side's change for each unit of barrier.
  double gap = 0;    ///< The duality gap.
  double risk = 0;   ///< The sum of the losses, short by at most the gap.
  double by_slope = 0, by_multiplier = 0, by_both = 0;  ///< The predicted gap's terms in the two step lengths.
  StepLimits limits;
};

/// Takes the last step with these lengths, then sets up the Newton system at `weights`.
void advance(RowBlock& block, std::size_t features, const LossFunction& loss, const double* weights,
             double slope_length, double multiplier_length, PassSums& sums);

/// Follows the step that aims at a gap of 0, and prepares Mehrotra's corrector.
void predict(RowBlock& block, std::size_t features, const double* weight_step, PassSums& sums);

/// Finds the step that aims at a gap of `barrier` for each constraint.
void correct(RowBlock& block, std::size_t features, const double* weight_step, double barrier, PassSums& sums);

}  // namespace levykit::pac
