#pragma once

#include "levykit/estimate/estimate.hpp"
#include "levykit/series/reading.hpp"

namespace levykit::estimation {

/// A curve as one side of a model; it has a tail unless it is bounded.
[[nodiscard]] TabulatedSide table_of(const DensityCurve& curve);

/// The volatility that, with the fitted jumps, accounts for the moves within the threshold.
[[nodiscard]] Interval remaining_volatility(const Estimate& estimate, Threshold threshold);

/// The fitted density with the jumps found outside it, the diffusion, the moves across closed hours and the drift.
[[nodiscard]] Model whole_triplet(const Estimate& estimate, const Piece& piece);

}  // namespace levykit::estimation
