#pragma once

#include <vector>

#include "levykit/series/summary.hpp"

namespace levykit {

// A partition is one of the parts into which a series has been split by time, to be summarized apart.

/// Sorts a partition by time, as `summarize` would.
void put_in_order(Series& partition);

/// The first or last rows of a sorted partition, which its neighbours need.
[[nodiscard]] Series head_of(const Series& partition);
[[nodiscard]] Series tail_of(const Series& partition);

/// The summary of a sorted partition, given the tail of the one before and the head of the one after, which may be
/// empty. `join` then makes the summary of the whole. Throws `OutOfOrder` if they do not follow one another.
[[nodiscard]] Summary summarize_between(const Series& before, const Series& partition, const Series& after,
                                        const SummaryOptions& options = {});

/// The summary of a series from all its parts. Those with times may come in any order.
[[nodiscard]] Summary summarize_parts(const std::vector<const Series*>& parts, const SummaryOptions& options = {});

}  // namespace levykit
