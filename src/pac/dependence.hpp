#pragma once

#include <span>

#include "levykit/pac/learn.hpp"

namespace levykit::pac {

/// Looks for short memory (autocorrelation) and for slow change (unequal blocks). Ranks keep heavy tails out of it.
[[nodiscard]] SerialDependence test_dependence(std::span<const double> losses);

}  // namespace levykit::pac
