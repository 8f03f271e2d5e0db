#pragma once

#include <array>

#include "levykit/likelihood/curve.hpp"
#include "levykit/series/jump_sample.hpp"

namespace levykit {

// What is seen of a jump is the move of its whole step. Each function gives the rate at which such moves are seen over
// the true rate of jumps, by size, from a first fit to those moves; it then serves as the exposure of a second fit.

/// Where diffusion adds noise to each jump. `deviations` is the threshold.
[[nodiscard]] Visibility with_noise(const Visibility& visibility, double deviations, const DensityCurve& seen);

/// Where the series stands still between jumps, but two may fall in one step. Down first, then up.
[[nodiscard]] std::array<Visibility, 2> with_coincidences(const std::array<DensityCurve, 2>& seen, double step);

}  // namespace levykit
