#pragma once

#include <span>

#include "levykit/estimate/estimate.hpp"

namespace levykit::estimation {

/// A size is one that the data shows if it passes the threshold for this share of the time.
inline constexpr double least_seen_share = 0.05;
/// The prior's errors cover smoothing bias on average over the curve; a tenth more covers it at the bends.
inline constexpr double bend_factor = 1.1;

/// A sum of jumps, each weighted by the inverse of the time in which it could be found.
struct WeightedCount {
  double count = 0;
  double rate = 0;
  double variance = 0;
  double heaviest = 0;  ///< The most that one more jump could weigh.

  [[nodiscard]] static WeightedCount plain(double count, double duration);
  [[nodiscard]] static WeightedCount beyond(const SizeTail& jumps, const Visibility& exposure, double duration,
                                            double magnitude);
  [[nodiscard]] WeightedCount operator+(const WeightedCount& other) const;

  /// Fay and Feuer's gamma interval, which is the exact Poisson one where weights are equal and `clustering` is 0.
  [[nodiscard]] Rate interval(double clustering) const;
};

/// The rate beyond a magnitude by the curve, with the jumps that it leaves out.
[[nodiscard]] double fitted_rate_beyond(const SideSupport& side, double duration, double magnitude);

/// The one-step moves beyond a size.
[[nodiscard]] double moves_beyond(const Support& support, double size);

/// The relative variance that clustering adds to the count of those moves.
[[nodiscard]] double move_clustering(const Estimate& estimate, double size, double count);

/// The rates at round sizes, and the estimate on a grid.
[[nodiscard]] std::vector<RateRow> rate_table(const Estimate& estimate);
[[nodiscard]] std::vector<CurvePoint> curve_table(const Estimate& estimate);

}  // namespace levykit::estimation
