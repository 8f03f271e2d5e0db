#pragma once

#include <cstdint>
#include <vector>

#include "series/rows.hpp"

namespace levykit::series {

/// How volatility varies with the time of day.
class DailyPattern {
 public:
  DailyPattern() = default;
  /// Finds the pattern on whichever clock makes it sharpest: the stamps' own, or one that keeps summer time.
  DailyPattern(const Rows& rows, const Calendar& calendar, double wait_exponent);

  /// False where there are too few days to tell a pattern from moving volatility, and no plainly busy open.
  [[nodiscard]] bool found() const { return !factors_.empty(); }
  /// The factor on the standard deviation of a move that ends at `time`, which must lie within the rows.
  [[nodiscard]] double factor(double time) const { return factors_[slot_of(time)]; }

 private:
  [[nodiscard]] std::size_t slot_of(double time) const {
    const double since = time - first_midnight_;
    const auto day = static_cast<std::size_t>(since * (1 / seconds_per_day));
    const double clock = since - static_cast<double>(day) * seconds_per_day + summer_[day] * 3600.0;
    const auto slot = static_cast<std::size_t>(clock * slots_per_second_ + 0.999);
    return slot >= slots_ ? slot - slots_ : slot;
  }

  double first_midnight_ = 0;
  std::size_t slots_ = 0;
  double slots_per_second_ = 0;
  std::vector<std::uint8_t> summer_;  ///< For each day.
  std::vector<double> factors_;
};

}  // namespace levykit::series
