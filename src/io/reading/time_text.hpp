#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace levykit::io {

/// The three parts of a date in the order written, before that order is known.
struct DateParts {
  enum class Shape { year_first, named_month, three_numbers };

  Shape shape = Shape::year_first;
  std::array<int, 3> parts{};  ///< Year, month, day; day, month, year; or as written.
  bool short_year = false;
  bool whole_month = false;  ///< No day was written.
};

/// Takes a date off the front of `text`.
[[nodiscard]] std::optional<DateParts> take_date(std::string_view& text);

/// A cell that looks like a number and is a month: "202401", "01.2024", or "2024.01", in which "2024.1" is October.
[[nodiscard]] std::optional<DateParts> month_as_number(std::string_view cell);

/// Days since 1970, if there is such a day.
[[nodiscard]] std::optional<int> day_number(int year, int month, int day);

inline constexpr std::array powers_of_ten{1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

struct TimeOfDay {
  int seconds = 0;
  double fraction = 0;
  int offset = 0;  ///< Seconds ahead of UTC.
  bool has_offset = false;
};

/// Reads all of `text`: "9:30", "T09:30:00.25+01:00", "093000", "3:05 PM". Nothing at all is midnight.
bool parse_time_of_day(std::string_view text, TimeOfDay& time);

/// Whether all of a cell is a date, with or without a time of day; or a time of day with a colon, alone.
[[nodiscard]] bool is_date(std::string_view cell);
[[nodiscard]] bool is_time_of_day(std::string_view cell);

}  // namespace levykit::io
