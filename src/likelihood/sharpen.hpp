#pragma once

#include "levykit/likelihood/log_spline.hpp"

namespace levykit::likelihood {

/// Redraws a step of this log height between two knots of a curve, placing it by the exact sizes there.
void sharpen_step(const SideJumps& jumps, double low, double high, double height, DensityCurve& curve);

}  // namespace levykit::likelihood
