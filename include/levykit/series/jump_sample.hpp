#pragma once

#include <span>
#include <vector>

#include "levykit/series/size_cells.hpp"

namespace levykit {

/// The share of the time observed in which a jump of a given size would have been seen: T(x)/T.
struct Visibility {
  std::vector<double> thresholds;  ///< Increasing. If empty, every size is always seen.
  std::vector<double> shares;      ///< For sizes beyond each threshold.

  [[nodiscard]] double at(double size) const;
  /// The mean of `at` over the magnitudes from `low` to `high`.
  [[nodiscard]] double mean(double low, double high) const;
  /// The least magnitude that is seen for this share of the time.
  [[nodiscard]] double size_seen_for(double share) const;

  static constexpr auto fields() {
    return std::tuple{
        field("thresholds", &Visibility::thresholds, "Sizes, increasing"),
        field("shares", &Visibility::shares, "The share of the time in which a jump beyond each would be seen")};
  }
};

/// The jumps that an estimator works from.
struct JumpSample {
  std::vector<double> sizes;
  double duration = 0;
  std::vector<SizeCell> cells;  ///< Further jumps, of which only the cell is known.
  Visibility visibility;
  double rounding = 0;  ///< The step of the grid that sizes were rounded to, or 0.

  [[nodiscard]] double count() const;
};

/// The step of the grid that nearly all of these numbers lie on, if ties show one; else 0.
[[nodiscard]] double rounding_of(std::span<const double> sizes);

}  // namespace levykit
