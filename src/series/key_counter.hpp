#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "series/scale_kernels.hpp"

namespace levykit::series {

/// Counts by integer key, in an array that grows to the range of the keys.
class KeyCounter {
 public:
  /// A key below `range` is not counted. Counting leaves memory idle, so `upcoming` numbers are fetched meanwhile.
  void add(std::span<const std::int32_t> keys, KeyRange range, std::span<const double> upcoming = {}) {
    if (range.most < range.least || range.most == 0) return;
    cover(range);
    std::uint32_t* const counts = counts_.data();
    const std::int32_t spare = first_ - 1;
    constexpr std::size_t line = 8;
    std::size_t i = 0;
    for (; i + line <= keys.size(); i += line) {
      if (i < upcoming.size()) __builtin_prefetch(upcoming.data() + i);
#pragma GCC unroll 8
      for (std::size_t k = 0; k < line; ++k) ++counts[std::max(keys[i + k] - spare, 0)];
    }
    for (; i < keys.size(); ++i) ++counts[std::max(keys[i] - spare, 0)];
  }

  /// Calls `visit(key, count)` for each key that was seen, in increasing order.
  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (std::size_t i = 1; i < counts_.size(); ++i)
      if (counts_[i] > 0) visit(first_ + static_cast<std::int32_t>(i) - 1, counts_[i]);
  }

 private:
  void cover(KeyRange range) {
    if (counts_.empty()) first_ = range.least, counts_.resize(1);
    if (range.least < first_) counts_.insert(counts_.begin() + 1, first_ - range.least, 0), first_ = range.least;
    counts_.resize(std::max<std::size_t>(counts_.size(), range.most - first_ + 2));
  }

  std::int32_t first_ = 0;
  std::vector<std::uint32_t> counts_;  ///< The first is a spare, for keys that are not counted.
};

}  // namespace levykit::series
