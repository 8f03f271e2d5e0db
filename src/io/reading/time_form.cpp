#include "io/reading/time_form.hpp"

#include <date/date.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <sstream>
#include <utility>

#include "io/reading/cells.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

using Shape = DateParts::Shape;
using Type = TimeForm::Type;

std::optional<DateParts> take_date_in(std::string_view& text, const TimeForm& form) {
  if (form.type != Type::six_digits) return take_date(text);
  if (form.whole_months) return month_as_number(std::exchange(text, {}));
  if (text.size() != 6 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  const int digits = std::stoi(std::string(text));
  text = {};
  return DateParts{Shape::three_numbers, {digits / 10'000, digits / 100 % 100, digits % 100}, true};
}

int this_year() {
  return static_cast<int>(date::year_month_day(date::floor<date::days>(std::chrono::system_clock::now())).year());
}

}  // namespace

std::string TimeForm::description() const {
  constexpr std::array types{"",
                             "plain numbers",
                             "Unix time",
                             "spreadsheet day numbers",
                             "timestamps",
                             "",
                             "",
                             "one column for each part",
                             "time of day alone",
                             ""};
  constexpr std::array orders{"day first", "month first", "year first"};
  if (type == Type::pattern) return printable(pattern);
  if (type != Type::dates && type != Type::six_digits) return types[static_cast<std::size_t>(type)];
  if (whole_months) return "year and month";
  const std::string text = shape == Shape::named_month ? "month names" : orders[static_cast<std::size_t>(order)];
  return has_offsets ? text + ", with offsets" : text;
}

bool TimeParser::take_day(std::string_view& text) {
  if (!day_text_.empty() && text.starts_with(day_text_) && !starts_with_digit(text.substr(day_text_.size()))) {
    text.remove_prefix(day_text_.size());
    return true;
  }
  const std::string_view whole = text;
  const auto date = take_date_in(text, form_);
  if (!date || date->shape != form_.shape) return false;
  auto [year, month, day] = date->parts;
  if (date->shape != Shape::year_first && form_.order != DateOrder::year_first) std::swap(year, day);
  if (date->shape == Shape::three_numbers && form_.order == DateOrder::month_first) std::swap(month, day);
  if (date->short_year) year = form_.first_year + (year + 100 - form_.first_year % 100) % 100;
  const auto number = day_number(year, month, day);
  if (!number) return false;
  day_ = *number;
  day_text_ = date->whole_month ? "" : whole.substr(0, whole.size() - text.size());
  return true;
}

bool TimeParser::parse_dates(std::span<const std::string_view> cells) {
  std::string_view text = cells[0];
  if (text.empty() || !is_digit(text.front()) || !is_digit(text.back())) text = trimmed(text);
  if (!take_day(text) || !parse_time_of_day(text, clock_)) return false;
  if (cells.size() == 1) return true;
  if (clock_.seconds != 0) return false;
  text = trimmed(cells[1]);
  if (text.size() >= form_.clock_digits) return parse_time_of_day(text, clock_);
  return parse_time_of_day(std::string(form_.clock_digits - text.size(), '0').append(text), clock_);
}

bool TimeParser::parse_parts(std::span<const std::string_view> cells) {
  std::array<double, 6> parts{0, 1, 1, 0, 0, 0};
  clock_ = {};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = trimmed(cells[i]);
    if (parse_plain(cell, parts.at(i))) {
      if (parts[i] < 0 || parts[i] > 9999 || (i < 5 && parts[i] != std::floor(parts[i]))) return false;
      continue;
    }
    if (i == 3 && cells.size() == 4 && parse_time_of_day(cell, clock_)) continue;
    const std::string month_and_year = std::string(cell) + " 2000";
    std::string_view text = month_and_year;
    const auto date = i == 1 ? take_date(text) : std::nullopt;
    if (!date || !date->whole_month) return false;
    parts[1] = date->parts[1];
  }
  const auto number = day_number(static_cast<int>(parts[0]), static_cast<int>(parts[1]), static_cast<int>(parts[2]));
  if (!number || parts[0] < 100 || parts[3] > 24 || parts[4] >= 60 || parts[5] >= 61) return false;
  day_ = *number;
  clock_.fraction += 3600 * parts[3] + 60 * parts[4] + parts[5];
  return true;
}

bool TimeParser::parse_pattern(std::span<const std::string_view> cells) {
  std::string joined;
  for (const std::string_view cell : cells) joined.append(joined.empty() ? "" : " ").append(trimmed(cell));
  std::istringstream stream(joined);
  date::fields<std::chrono::nanoseconds> fields{};
  fields.ymd = date::year::min() / 1 / 1;
  std::chrono::minutes offset = std::chrono::minutes::min();
  std::string zone;
  date::from_stream(stream, form_.pattern.c_str(), fields, &zone, &offset);
  if (stream.fail()) return false;
  const bool has_day = form_.pattern.find_first_of("deFDjxc") != std::string::npos;
  const auto number = day_number(static_cast<int>(fields.ymd.year()), static_cast<unsigned>(fields.ymd.month()),
                                 has_day ? static_cast<unsigned>(fields.ymd.day()) : 1);
  // The pattern may stop short of a time of day or an offset.
  std::string rest(std::istreambuf_iterator<char>(stream), {});
  if (fields.has_tod) rest.insert(0, "T00:00:00 ");
  if (!number || fields.ymd.year() < date::year(100) || !parse_time_of_day(trimmed(rest), clock_)) return false;
  day_ = *number;
  if (fields.has_tod) {
    if (!fields.tod.in_conventional_range()) return false;
    clock_.seconds = static_cast<int>(date::floor<std::chrono::seconds>(fields.tod.to_duration()).count());
    clock_.fraction = static_cast<double>(fields.tod.subseconds().count()) / 1e9;
  }
  if (offset != std::chrono::minutes::min()) {
    clock_.has_offset = true;
    clock_.offset = static_cast<int>(60 * offset.count());
  }
  return true;
}

void TimeParser::remember(std::string_view cell) {
  const std::size_t at = day_text_.size() + 1;
  if (form_.type != Type::dates || at < 8 || cell.size() < at + 8 || !cell.starts_with(day_text_)) return;
  if (is_digit(cell[at - 1]) || cell[at + 2] != ':' || cell[at + 5] != ':' || !is_digit(cell[at]) ||
      !is_digit(cell[at + 7]))
    return;
  const std::string_view tail = cell.substr(at + 8);
  const std::size_t digits =
      tail.starts_with('.') ? std::min(tail.find_first_not_of("0123456789", 1), tail.size()) - 1 : 0;
  if (digits > 9 || tail.find_first_of("APap") != std::string_view::npos || (digits == 0 && clock_.fraction != 0))
    return;
  model_ = cell;
  clock_at_ = at;
  fraction_digits_ = digits;
}

/// In a long file nearly every stamp differs from the last only in the digits of its clock.
bool TimeParser::parse_like_the_last(std::string_view cell, double& time) {
  const auto word = [](const char* bytes) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes, sizeof bits);
    return bits;
  };
  if (cell.size() != model_.size() || std::endian::native != std::endian::little) return false;
  const auto differs = [&](std::size_t at) { return word(cell.data() + at) != word(model_.data() + at); };
  for (std::size_t at = 0; at + 8 < clock_at_; at += 8)
    if (differs(at)) return false;
  // Each byte is now a digit's value, or 0 for a colon; adding 0x76 or 0x7F sets the top bit of any that is not.
  const std::uint64_t digits = word(cell.data() + clock_at_) ^ word("00:00:00");
  if (differs(clock_at_ - 8) || (((digits + 0x76767F76767F7676) | digits) & 0x8080808080808080) != 0) return false;
  const std::uint64_t pairs = digits * 10 + (digits >> 8);
  const int hour = static_cast<int>(pairs & 0xFF);
  const int minute = static_cast<int>((pairs >> 24) & 0xFF);
  const int second = static_cast<int>((pairs >> 48) & 0xFF);
  bool fits = hour < 24 && minute < 60 && second < 60;

  std::size_t at = clock_at_ + 8;
  int fraction = 0;
  if (fraction_digits_ > 0) {
    if (cell[at++] != '.') return false;
    for (const std::size_t end = at + fraction_digits_; at < end; ++at) {
      if (!is_digit(cell[at])) return false;
      fraction = 10 * fraction + (cell[at] - '0');
    }
  }
  for (; at < cell.size(); ++at) fits &= cell[at] == model_[at];
  time = (day_ * seconds_per_day + (3600 * hour + 60 * minute + second - clock_.offset)) +
         fraction / powers_of_ten[fraction_digits_];
  return fits;
}

bool TimeParser::parse_afresh(std::span<const std::string_view> cells, double& time) {
  if (form_.is_numeric()) {
    if (!form_.number.parse(cells[0], time)) return false;
    if (cells.size() == 1) return true;
    const bool fits = parse_time_of_day(trimmed(cells[1]), clock_) && !clock_.has_offset;
    time += (clock_.seconds + clock_.fraction) / seconds_per_day;
    return fits;
  }
  clock_at_ = 0;
  const bool fits = form_.type == Type::dates || form_.type == Type::six_digits ? parse_dates(cells)
                    : form_.type == Type::parts                                 ? parse_parts(cells)
                    : form_.type == Type::pattern ? parse_pattern(cells)
                                                  : parse_time_of_day(trimmed(cells[0]), clock_);
  time = (day_ * seconds_per_day + (clock_.seconds - clock_.offset)) + clock_.fraction;
  if (!fits || clock_.has_offset != form_.has_offsets) return false;
  if (cells.size() == 1) remember(cells[0]);
  return true;
}

void DateSurvey::see(std::string_view cell, const TimeForm& form) {
  cell = trimmed(cell);
  const auto date = take_date_in(cell, form);
  if (!date || date->shape != form.shape || date->shape == Shape::year_first) return;
  const auto [first, second, third] = date->parts;
  for (std::size_t i = 0; last_ && i < 3; ++i) changes_[i] += date->parts[i] != last_->parts[i] ? 1 : 0;
  last_ = date;
  year_may_lead_ &= date->short_year && second <= 12 && third >= 1 && third <= 31;
  if (date->short_year) {
    first_parts_.set(first);
    last_parts_.set(third);
  }
  if (date->short_year && first > 31) {
    ++year_first_;
  } else if (date->shape == Shape::named_month || (first > 12 && second <= 12)) {
    ++day_first_;
  } else if (second > 12 && first <= 12) {
    ++month_first_;
  }
}

std::optional<DateOrder> DateSurvey::order() const {
  // In 24-01-31 only the pace tells the year from the day: it is the part that changes least.
  const bool days_come_last = year_may_lead_ && changes_[2] > 2 * (changes_[0] + 1) && changes_[2] > 2 * changes_[1];
  if (days_come_last && changes_[1] == 0) return std::nullopt;  // One month by days, or one date by years.
  if (days_come_last || year_first_ > (day_first_ + month_first_) / 10) return DateOrder::year_first;
  if (day_first_ + month_first_ == 0) return std::nullopt;
  return day_first_ >= month_first_ ? DateOrder::day_first : DateOrder::month_first;
}

std::optional<int> DateSurvey::first_year(DateOrder order) const {
  const std::bitset<100>& years = order == DateOrder::year_first ? first_parts_ : last_parts_;
  int first = 0;
  int longest_gap = 0;
  for (int year = 0; year < 100; ++year) {
    int gap = 0;
    while (years[year] && gap < 99 && !years[(year + 99 - gap) % 100]) ++gap;
    if (gap > longest_gap) first = year, longest_gap = gap;
  }
  if (longest_gap == 0) return std::nullopt;
  // Data starts in the past, and even a simulated series does not run far into the future.
  const int now = this_year();
  first = now - (now - first) % 100;
  return first + 99 - longest_gap > now + 30 ? first - 100 : first;
}

}  // namespace levykit::io
