#pragma once

#include "levykit/estimate/estimate.hpp"

namespace levykit::estimation {

/// Measures clustering on long blocks of time. Jumps smaller than `least` are left out, since finding them depends on
/// volatility.
[[nodiscard]] Clustering measure_clustering(const Estimate& estimate, double least);

/// Empty if there are too few jumps of at least that magnitude, or no times.
[[nodiscard]] std::optional<Halves> compare_halves(const Estimate& estimate, double least);

}  // namespace levykit::estimation
