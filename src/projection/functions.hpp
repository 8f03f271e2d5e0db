#pragma once

#include "levykit/projection/basis.hpp"

namespace levykit::projection {

inline constexpr int highest_degree = 10;

/// A polynomial's recurrence is stored as its centre, the norm that it had before scaling, and that norm's inverse.
inline constexpr std::size_t recurrence_size = 3;

/// The B-splines or waves at a position, before they are made orthonormal.
void raw_functions(BasisKind kind, int cells, int degree, double position, BasisValues& at);
[[nodiscard]] std::size_t function_count(BasisKind kind, int cells, int degree);

}  // namespace levykit::projection
