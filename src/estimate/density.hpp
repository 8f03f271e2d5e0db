#pragma once

#include "levykit/estimate/estimate.hpp"
#include "levykit/series/reading.hpp"

namespace levykit::estimation {

/// Sets `method`, `steps` and `reason`.
void choose_method(Estimate& estimate, const Piece& piece, const EstimateOptions& options, Threshold threshold);

/// Sets each side's curve and exposure, the sizes seen, and the volatility, by the method chosen.
/// `given` says that the user set the window.
void fit_density(Estimate& estimate, const Piece& piece, const Window& window, bool given, double rounding,
                 Threshold threshold);

}  // namespace levykit::estimation
