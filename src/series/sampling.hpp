#pragma once

#include <cmath>

#include "series/daily_pattern.hpp"
#include "series/rows.hpp"

namespace levykit::series {

/// The drift of a usual step, which is taken off each move.
struct Center {
  double size = 0;
  bool per_wait = true;

  [[nodiscard]] double over(double wait) const { return per_wait ? size * wait : size; }
  /// What is left within rounding error of the drift is 0.
  [[nodiscard]] double taken_off(double move, double wait) const {
    return std::abs(move - over(wait)) <= 1e-7 * std::abs(over(wait)) ? 0 : move - over(wait);
  }
};

/// The rows that count as observations, and how their moves are to be scaled, as a first look at them shows.
struct Sampling {
  Sampling(const Rows& given, const SummaryOptions& options);
  Sampling(const Sampling&) = delete;
  Sampling& operator=(const Sampling&) = delete;

  Series storage;
  Rows rows;  ///< After ties are merged, ticks resampled and stale values dropped.
  Calendar calendar;
  std::int64_t ties = 0;
  std::int64_t stale_rows = 0;
  double resampled = 0;
  std::optional<KeptRows> thinned;  ///< If merging ties or resampling has made the rows short.

  double median_size = 0;  ///< Of the moves that are not 0.
  double unit = 1;         ///< Near that; cells and classes are laid out from it.
  Center center;
  double wait_exponent = 1;  ///< The variance of a move grows as its wait to this power.
  double tick = 0;           ///< The step of the grid that values lie on, where it is coarse enough to matter.
  bool pure_jump = false;    ///< The series stands still between jumps.
  DailyPattern pattern;
  std::size_t half_window = 4;  ///< Blocks on each side from which local variance is taken.

  /// The price grid's step as a move, near a row.
  [[nodiscard]] double tick_at(std::size_t row) const {
    return rows.kind == Kind::prices ? tick / rows.data.values[row] : tick;
  }
};

}  // namespace levykit::series
