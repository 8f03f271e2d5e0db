#pragma once

#include <array>
#include <optional>

#include "levykit/likelihood/listed_jumps.hpp"
#include "levykit/likelihood/log_spline.hpp"

namespace levykit {

/// One side's moves in a series that stands still between jumps.
struct SideSums {
  std::optional<SideJumps> moves;  ///< Those that have a density, if any do.
  std::vector<ListedJump> listed;
};

/// The log-spline of each side, down then up, fitted to moves that are each the sum of all the jumps in a step.
[[nodiscard]] std::array<DensityCurve, 2> fit_sums(const std::array<SideSums, 2>& sides, double steps);

}  // namespace levykit
