#pragma once

#include <vector>

#include "levykit/series/size_tail.hpp"

namespace levykit {

/// A size that jumps have again and again, with their mean number in a step.
struct ListedJump {
  double magnitude = 0;
  double per_step = 0;
};

/// One value of a discrete law.
struct Outcome {
  double size = 0;
  double chance = 0;
};

inline constexpr std::size_t most_listed_sizes = 16;

/// The jumps whose sums are likeliest to give these moves, and no move in `still` steps. Empty if the moves have too
/// many sizes.
[[nodiscard]] std::vector<ListedJump> listed_jumps(const SizeTail& moves, double still);

/// The law of the total of a step's jumps, in increasing order.
[[nodiscard]] std::vector<Outcome> total_of(const std::vector<ListedJump>& jumps);

/// The law of `first` plus `sign` times `second`, in increasing order and without what is too rare to matter.
[[nodiscard]] std::vector<Outcome> sum_of(const std::vector<Outcome>& first, const std::vector<Outcome>& second,
                                          int sign);

}  // namespace levykit
