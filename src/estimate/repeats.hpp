#pragma once

#include "levykit/series/size_tail.hpp"

namespace levykit::estimation {

/// One side's jumps, parted into those that have a density and those that do not.
struct Parted {
  SizeTail smooth;
  SizeTail repeated;  ///< Sizes that come up again and again, as a policy limit does.
};

/// Sizes heaped on round numbers stay with the smooth ones, spread over the step between those numbers.
[[nodiscard]] Parted part_repeats(const SizeTail& jumps);

/// True if the jumps have just a few sizes, each of them many times, as counts do.
[[nodiscard]] bool has_few_sizes(const SizeTail& jumps, std::size_t most = 4);

/// True if the largest sizes crowd up to a limit, where a tail would thin out.
[[nodiscard]] bool ends_abruptly(const SizeTail& jumps, double rounding);

}  // namespace levykit::estimation
