#pragma once

#include "levykit/likelihood/curve.hpp"
#include "levykit/series/jump_sample.hpp"

namespace levykit {

/// What is seen of a jump is the move of its whole step, with diffusion's noise. From a first fit to those moves, this
/// gives the rate at which they are seen over the true rate of jumps, by size: the exposure for a second fit.
/// `deviations` is the threshold.
[[nodiscard]] Visibility with_noise(const Visibility& visibility, double deviations, const DensityCurve& seen);

}  // namespace levykit
