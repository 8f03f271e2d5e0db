#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "levykit/core/fields.hpp"

namespace levykit {

/// A count spread evenly over signed sizes from `low` to `high`.
struct SizeCell {
  double low;
  double high;
  double count;
};

/// Levels evenly spaced within each power of two, so that a number's level is the top bits of its float.
template <int bits>
struct FloatLevels {
  static constexpr int shift = 52 - bits;
  [[nodiscard]] static std::int64_t below(double positive) { return std::bit_cast<std::int64_t>(positive) >> shift; }
  [[nodiscard]] static double value(std::int64_t level) { return std::bit_cast<double>(level << shift); }
};

/// Units that differ by whole doublings lay out the same levels.
[[nodiscard]] inline bool same_levels(double unit, double other) {
  return std::bit_cast<std::uint64_t>(unit) << 12 == std::bit_cast<std::uint64_t>(other) << 12;
}

/// Counts of sizes in cells at most 0.4% wide. The cells are laid out from `unit`, which comes from the data, so that
/// they scale with it.
struct SizeCells {
  using Levels = FloatLevels<8>;

  double unit = 1;
  std::vector<double> keys;  ///< In increasing order: twice a cell's level, plus 1 below zero.
  std::vector<double> counts;

  [[nodiscard]] static SizeCells of(const std::vector<double>& sizes, double unit);
  [[nodiscard]] static std::int64_t key_of(double size, double unit);

  [[nodiscard]] SizeCell cell(std::size_t index) const;
  [[nodiscard]] std::vector<SizeCell> cells() const;
  /// Exact if the levels are the same; otherwise each of the other's cells is shared out.
  void add(const SizeCells& other);

  static constexpr auto fields() {
    return std::tuple{hidden_field("unit", &SizeCells::unit), hidden_field("keys", &SizeCells::keys),
                      hidden_field("counts", &SizeCells::counts)};
  }
};

}  // namespace levykit
