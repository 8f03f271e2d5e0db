#pragma once

#include "levykit/estimate/estimate.hpp"
#include "levykit/series/reading.hpp"

namespace levykit::estimation {

/// Fills in the indices, the sensitivity and the findings of an estimate whose curves and clustering are set.
void diagnose(Estimate& estimate, const Piece& piece, Threshold threshold);

}  // namespace levykit::estimation
