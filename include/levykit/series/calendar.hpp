#pragma once

#include <array>
#include <span>
#include <vector>

#include "levykit/series/time.hpp"

namespace levykit {

enum class Gap { open, closed, hole };

/// When a series is observed, as its own times show it.
struct Calendar {
  static constexpr int slots_per_day = 96;

  TimeAxis axis = TimeAxis::none;
  double spacing = 1;  ///< The usual gap.
  double hole = 0;     ///< A longer gap is a hole: neither time observed nor a move.
  bool regular = true;
  std::vector<double> quiet;         ///< 1 for each quarter hour of the day without trading. Empty if there is none.
  std::array<double, 7> weekdays{};  ///< Observations on each, from Monday.

  /// `times` are in order.
  [[nodiscard]] static Calendar of(std::span<const double> times, TimeAxis axis);

  [[nodiscard]] bool intraday() const { return axis == TimeAxis::timestamps && spacing < 0.8 * seconds_per_day; }
  [[nodiscard]] Gap classify(double from, double to) const;
  /// An open gap in usual gaps; for daily data, in trading days.
  [[nodiscard]] double wait(double from, double to) const;
  /// The closed hours of one day, in seconds.
  [[nodiscard]] double night() const;
  /// The calendar time that observations from `first` to `last` stand for: their sessions over sessions per week.
  [[nodiscard]] double span(double first, double last) const;

  static constexpr auto fields() {
    using C = Calendar;
    return std::tuple{hidden_field("axis", &C::axis),   hidden_field("spacing", &C::spacing),
                      hidden_field("hole", &C::hole),   hidden_field("regular", &C::regular),
                      hidden_field("quiet", &C::quiet), hidden_field("weekdays", &C::weekdays)};
  }
};

}  // namespace levykit
