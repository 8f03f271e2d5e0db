#pragma once

#include <string>

#include "levykit/core/fields.hpp"
#include "levykit/core/value.hpp"

namespace levykit {

/// What the times of a series are. Timestamps are seconds since 1970, and make every rate per calendar year.
enum class TimeAxis { none, numbers, timestamps };
constexpr auto choices(TimeAxis /*tag*/) { return std::array{"none", "numbers", "timestamps"}; }

inline constexpr double seconds_per_day = 86'400;
inline constexpr double seconds_per_year = 365.25 * seconds_per_day;

/// A time in a result: ISO 8601 text if it is a timestamp, else a number.
struct Time {
  double value = 0;
  bool is_timestamp = false;

  /// For reading: a timestamp at midnight is its date alone.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Value to_value() const;
  [[nodiscard]] static Time from_value(const Value& value);
};

}  // namespace levykit
