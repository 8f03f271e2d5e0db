#pragma once

#include <span>

namespace levykit::numerics {

/// Into increasing order, by vector code. No number may be NaN.
void sort(std::span<double> numbers);

}  // namespace levykit::numerics
