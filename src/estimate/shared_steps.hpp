#pragma once

#include "levykit/estimate/estimate.hpp"

namespace levykit::estimation {

/// True if the density is fitted to moves that are sums of jumps, with no diffusion.
[[nodiscard]] inline bool has_shared_steps(const Estimate& estimate) {
  return estimate.steps == Steps::coarse && !estimate.threshold;
}

/// Sets each side's curve, listed jumps and sizes seen. `window` is around all the moves.
void fit_shared_steps(Estimate& estimate, const Window& window, double rounding);

/// The rate of jumps beyond a size in such a fit.
[[nodiscard]] Rate shared_step_rate(const Estimate& estimate, double size);

}  // namespace levykit::estimation
