#pragma once

#include <bitset>
#include <span>
#include <string>
#include <vector>

#include "io/reading/number_form.hpp"
#include "io/reading/time_text.hpp"
#include "levykit/series/time.hpp"

namespace levykit::io {

enum class DateOrder { day_first, month_first, year_first };

/// How the times of one table are written.
struct TimeForm {
  enum class Type {
    none,
    numbers,
    epoch,        ///< Parsed as written; `Clock` applies the unit, which may change.
    excel,        ///< Days since 1899-12-30.
    seconds,      ///< A frame's own timestamps.
    dates,        ///< One cell, or a date and a time of day.
    six_digits,   ///< 201203, 2012.03 or 120331.
    parts,        ///< Year, month, day, hour, minute and second, as far as they go, in a cell each.
    time_of_day,  ///< With no date.
    pattern
  };

  Type type = Type::none;
  NumberForm number;
  double epoch_units = 0;  ///< Per second, if the user said.
  double typical_epoch = 0;
  DateParts::Shape shape = DateParts::Shape::year_first;
  DateOrder order = DateOrder::year_first;
  int first_year = 1969;         ///< A two-digit year lies in the century that starts here.
  bool whole_months = false;     ///< Six digits are a year and a month.
  std::size_t clock_digits = 0;  ///< If the time of day is a bare number: 2 for hours, 4 with minutes, 6 with seconds.
  bool has_clock = true;
  bool has_offsets = false;
  std::string pattern;
  std::string zone;  ///< That of a frame's timestamps.

  [[nodiscard]] bool is_numeric() const { return type >= Type::numbers && type <= Type::seconds; }
  [[nodiscard]] TimeAxis axis() const {
    return type == Type::none ? TimeAxis::none : type == Type::numbers ? TimeAxis::numbers : TimeAxis::timestamps;
  }
  [[nodiscard]] std::string description() const;
};

/// Reads times in one form. It remembers the last date, which the next row most often shares.
class TimeParser {
 public:
  explicit TimeParser(const TimeForm& form) : form_(form) {}

  /// False if the `cells` of the time columns are not in the form. `time` is in UTC if there is an offset.
  bool parse(std::span<const std::string_view> cells, double& time) {
    return (clock_at_ > 0 && parse_like_the_last(cells[0], time)) || parse_afresh(cells, time);
  }
  /// The offset of the time just parsed, in seconds.
  [[nodiscard]] int offset() const { return clock_.offset; }

 private:
  bool parse_like_the_last(std::string_view cell, double& time);
  bool parse_afresh(std::span<const std::string_view> cells, double& time);
  void remember(std::string_view cell);
  bool take_day(std::string_view& text);
  bool parse_dates(std::span<const std::string_view> cells);
  bool parse_parts(std::span<const std::string_view> cells);
  bool parse_pattern(std::span<const std::string_view> cells);

  const TimeForm& form_;
  std::string day_text_;
  int day_ = 0;
  TimeOfDay clock_;

  /// The last cell parsed afresh, if it had hh:mm:ss on the 24-hour clock, and where that and its fraction lie.
  std::string model_;
  std::size_t clock_at_ = 0;
  std::size_t fraction_digits_ = 0;
};

/// Gathers what a column's dates say about the order of their parts and about their century.
class DateSurvey {
 public:
  void see(std::string_view cell, const TimeForm& form);

  /// Null while day-first and month-first both fit.
  [[nodiscard]] std::optional<DateOrder> order() const;
  [[nodiscard]] bool has_short_years() const { return first_parts_.any(); }
  /// The start of the century that keeps two-digit years together; null if they fill it.
  [[nodiscard]] std::optional<int> first_year(DateOrder order) const;

 private:
  std::size_t day_first_ = 0;
  std::size_t month_first_ = 0;
  std::size_t year_first_ = 0;
  bool year_may_lead_ = true;
  std::array<std::size_t, 3> changes_{};
  std::optional<DateParts> last_;
  std::bitset<100> first_parts_;
  std::bitset<100> last_parts_;
};

}  // namespace levykit::io
