#pragma once

#include <array>

#include "levykit/core/interval.hpp"
#include "levykit/likelihood/curve.hpp"
#include "levykit/series/piece.hpp"

namespace levykit {

struct IncrementFit {
  std::array<DensityCurve, 2> curves;  ///< Down, then up. Empty if the evidence is against jumps.
  Interval volatility;                 ///< Of the diffusion and the jumps below the curves' first size.
  double log_evidence = 0;             ///< For jumps, against diffusion alone.
  int volatility_groups = 1;
  double typical_move = 0;  ///< The median local standard deviation of a step.
};

/// Fits the log-spline, the diffusion and the drift to all moves in open hours through the characteristic function,
/// with no threshold. Where volatility moves, steps are grouped by it and share the jumps, and each group's volatility
/// is lognormal about its level.
[[nodiscard]] IncrementFit fit_increments(const Piece& piece, double duration);

}  // namespace levykit
