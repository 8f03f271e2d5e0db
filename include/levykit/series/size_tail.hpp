#pragma once

#include <vector>

#include "levykit/series/jump_sample.hpp"

namespace levykit {

/// How many jumps on one side of zero are beyond any magnitude.
struct SizeTail {
  std::vector<double> exact;  ///< Increasing magnitudes.
  /// Jumps known only by their cell: the count beyond each of some increasing magnitudes, which is linear in between.
  std::vector<double> edges;
  std::vector<double> grouped;

  [[nodiscard]] static SizeTail of(const JumpSample& sample, int sign);

  [[nodiscard]] double beyond(double magnitude) const;
  [[nodiscard]] double grouped_beyond(double magnitude) const;
  [[nodiscard]] double total() const { return beyond(0); }
  /// The magnitude beyond which there are about this many.
  [[nodiscard]] double magnitude_with(double count_beyond) const;

  /// The grouped jumps, by magnitude.
  [[nodiscard]] std::vector<SizeCell> cells() const;
  /// With each size spread evenly over the step of the grid that it was rounded to.
  [[nodiscard]] SizeTail spread_over(double step) const;

  static constexpr auto fields() {
    return std::tuple{hidden_field("exact", &SizeTail::exact), hidden_field("edges", &SizeTail::edges),
                      hidden_field("grouped", &SizeTail::grouped)};
  }
};

}  // namespace levykit
