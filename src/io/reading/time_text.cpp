#include "io/reading/time_text.hpp"

#include <date/date.h>

#include <cstdint>

#include "io/reading/cells.hpp"

namespace levykit::io {
namespace {

constexpr std::array<std::string_view, 12> month_names{" january januar janvier enero gennaio januari janeiro jän ",
                                                       " february februar février febrero febbraio februari fevereiro ",
                                                       " march märz mrz mars marzo maart mrt março ",
                                                       " april avril abril aprile ",
                                                       " may mai mayo maggio mei maio ",
                                                       " june juni juin junio giugno junho ",
                                                       " july juli juillet julio luglio julho ",
                                                       " august août agosto augustus ",
                                                       " september septembre septiembre settembre setembro ",
                                                       " october oktober octobre octubre ottobre outubro ",
                                                       " november novembre noviembre novembro ",
                                                       " december dezember décembre diciembre dicembre dezembro "};

struct Digits {
  int value = 0;
  std::size_t count = 0;
};

Digits take_digits(std::string_view& text, std::size_t most) {
  Digits digits;
  for (; digits.count < most && digits.count < text.size() && is_digit(text[digits.count]); ++digits.count)
    digits.value = 10 * digits.value + (text[digits.count] - '0');
  text.remove_prefix(digits.count);
  return digits;
}

std::size_t digits_ahead(std::string_view text) { return std::ranges::find_if_not(text, is_digit) - text.begin(); }

std::string_view word_ahead(std::string_view text) {
  const auto* end = std::ranges::find_if(text, [](char byte) { return is_ascii(byte) && !is_letter(byte); });
  return text.substr(0, end - text.begin());
}

/// The month, from 1, whose name starts with `word`; 0 if none or several do.
int month_of(std::string_view word) {
  if (word.size() < 3 || word.size() > 10) return 0;
  const std::string start = " " + lower_case(word);
  const auto matches = [&](std::string_view names) { return names.find(start) != std::string_view::npos; };
  if (std::ranges::count_if(month_names, matches) != 1) return 0;
  return 1 + static_cast<int>(std::ranges::find_if(month_names, matches) - month_names.begin());
}

void skip_weekday(std::string_view& text) {
  const std::string_view word = word_ahead(text);
  if (!is_one_of(lower_case(word.substr(0, 3)), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"})) return;
  text.remove_prefix(word.size());
  take(text, ",");
  text = trimmed(text);
}

/// A number or, with a count of 0, a month's name.
std::optional<Digits> take_part(std::string_view& text) {
  if (starts_with_digit(text)) {
    if (digits_ahead(text) > 4) return std::nullopt;
    const Digits digits = take_digits(text, 4);
    std::ignore = take(text, "st") || take(text, "nd") || take(text, "rd") || take(text, "th");
    return digits;
  }
  const std::string_view word = word_ahead(text);
  const int month = month_of(word);
  text.remove_prefix(word.size());
  return month > 0 ? std::optional(Digits{month, 0}) : std::nullopt;
}

/// Takes what stands between two parts, and returns its first byte.
char take_mark(std::string_view& text) {
  const char mark = text.empty() ? '\0' : text[0];
  if (take(text, "年") || take(text, "月")) return '/';
  std::ignore = take(text, "-") || take(text, "/") || take(text, ".") || take(text, ", ");
  take(text, " ");
  return mark;
}

std::optional<DateParts> take_compact_date(std::string_view& text) {
  const int year = take_digits(text, 4).value;
  const int month = take_digits(text, 2).value;
  return DateParts{.parts = {year, month, take_digits(text, 2).value}};
}

/// "2012M03" and "2012-Q1".
std::optional<DateParts> take_period(std::string_view& text) {
  std::string_view rest = text;
  const Digits year = take_digits(rest, 4);
  take_mark(rest);
  const bool quarter = take(rest, "Q");
  if (year.count != 4 || !(quarter || take(rest, "M"))) return std::nullopt;
  const Digits period = take_digits(rest, 2);
  if (period.count == 0 || !rest.empty()) return std::nullopt;
  text = rest;
  return DateParts{.parts = {year.value, quarter ? 3 * period.value - 2 : period.value, 1}, .whole_month = true};
}

bool take_offset(std::string_view& text, TimeOfDay& time) {
  constexpr std::array<std::pair<std::string_view, int>, 15> zones{{{"Z", 0},
                                                                    {"UTC", 0},
                                                                    {"GMT", 0},
                                                                    {"EST", -5},
                                                                    {"EDT", -4},
                                                                    {"CST", -6},
                                                                    {"CDT", -5},
                                                                    {"MST", -7},
                                                                    {"MDT", -6},
                                                                    {"PST", -8},
                                                                    {"PDT", -7},
                                                                    {"CET", 1},
                                                                    {"CEST", 2},
                                                                    {"BST", 1},
                                                                    {"JST", 9}}};
  time.has_offset = true;
  for (const auto& [name, hours] : zones) {
    if (!take(text, name)) continue;
    time.offset = 3600 * hours;
    if (text.empty() || hours != 0) return text.empty();
    break;
  }
  const int sign = take(text, "+") ? 1 : take(text, "-") ? -1 : 0;
  const Digits hours = take_digits(text, 2);
  take(text, ":");
  const Digits minutes = take_digits(text, 2);
  const Digits seconds = take(text, ":") ? take_digits(text, 2) : Digits{};
  time.offset = sign * (3600 * hours.value + 60 * minutes.value + seconds.value);
  // A zone's name may follow its offset: "+0100 (CET)", "-05:00[America/New_York]", "+0000 UTC".
  const bool ends = text.empty() || text[0] == '[' || text.starts_with(" (") ||
                    (text[0] == ' ' && std::ranges::all_of(text.substr(1), is_letter));
  return sign != 0 && hours.count > 0 && hours.value <= 15 && minutes.count != 1 && minutes.value < 60 && ends;
}

double take_fraction(std::string_view& text) {
  const Digits digits = take_digits(text, 9);
  while (starts_with_digit(text)) text.remove_prefix(1);
  return digits.value / powers_of_ten[digits.count];
}

/// Returns how many of the three were written, or 0 on a fault.
int take_clock(std::string_view& text, int& hour, int& minute, int& second) {
  std::ignore = take(text, "T") || take(text, "D") || take(text, ", ") || take(text, ":") || take(text, "_");
  // FIX writes 20240130-15:04:00; without the seconds, that would be an offset.
  if (text.size() >= 9 && text[3] == ':' && text[6] == ':') take(text, "-");
  text = trimmed(text);
  const bool compact = digits_ahead(text) > 2;
  int count = 0;
  for (int* part : {&hour, &minute, &second}) {
    if (count > 0 && !(compact ? starts_with_digit(text) : take(text, ":") || take(text, "."))) break;
    const Digits digits = take_digits(text, 2);
    if (digits.count == 0 || (digits.count == 1 && compact)) return 0;
    *part = digits.value;
    ++count;
  }
  return count;
}

}  // namespace

std::optional<DateParts> take_date(std::string_view& text) {
  using enum DateParts::Shape;
  skip_weekday(text);
  const std::size_t digits = digits_ahead(text);
  // As Unix time, ten digits that start so would be in 2030 or later.
  const bool has_hour = digits == 10 && (text.starts_with("19") || text.starts_with("20"));
  if (digits == 8 || has_hour || digits == 12 || digits == 14 || digits == 17) return take_compact_date(text);
  if (const auto period = take_period(text)) return period;
  const auto first = take_part(text);
  const char mark = take_mark(text);
  const auto second = first ? take_part(text) : std::nullopt;
  if (!second) return std::nullopt;
  const bool named = first->count == 0 || second->count == 0;
  if (!named && mark != '-' && mark != '/' && mark != '.') return std::nullopt;
  if (text.empty()) {
    const auto [year, month] = first->count == 4 ? std::pair(*first, *second) : std::pair(*second, *first);
    if (year.count != 4 || month.count > 2) return std::nullopt;
    return DateParts{.parts = {year.value, month.value, 1}, .whole_month = true};
  }
  const std::string_view from_mark = text;
  if (take_mark(text) != mark && !named) return std::nullopt;
  const bool after_space = from_mark.substr(0, from_mark.size() - text.size()).ends_with(' ');
  const auto third = take_part(text);
  // In "Jan 30 09:00:00" the hour must not pass for a year.
  if (third && third->count <= 2 && after_space && text.starts_with(':')) return std::nullopt;
  take(text, "日");
  if (!third || third->count == 0 || second->count > 2 || first->count + second->count == 0) return std::nullopt;
  DateParts date{.parts = {first->value, second->value, third->value}};
  if (first->count == 4) return third->count <= 2 ? std::optional(date) : std::nullopt;
  if (first->count == 3 || third->count == 3) return std::nullopt;
  date.shape = named ? named_month : three_numbers;
  date.short_year = third->count <= 2;
  if (first->count == 0) std::swap(date.parts[0], date.parts[1]);
  return date;
}

std::optional<DateParts> month_as_number(std::string_view cell) {
  const Digits first = take_digits(cell, 6);
  const Digits second = take(cell, ".") || take(cell, ",") ? take_digits(cell, 4) : Digits{};
  int year = 0;
  int month = 0;
  if (first.count == 6 && second.count == 0) {
    year = first.value / 100, month = first.value % 100;
  } else if (first.count == 4 && second.count <= 2) {
    year = first.value, month = second.count == 1 ? 10 * second.value : second.value;
  } else if (first.count <= 2 && second.count == 4) {
    year = second.value, month = first.value;
  }
  if (!cell.empty() || year < 1700 || year >= 2200 || month < 1 || month > 12) return std::nullopt;
  return DateParts{.parts = {year, month, 1}};
}

std::optional<int> day_number(int year, int month, int day) {
  if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const date::year_month_day written = date::year(year) / month / day;
  return written.ok() ? std::optional(date::sys_days(written).time_since_epoch().count()) : std::nullopt;
}

bool parse_time_of_day(std::string_view text, TimeOfDay& time) {
  time = {};
  if (text.empty()) return true;
  int hour = 0;
  int minute = 0;
  int second = 0;
  const int count = take_clock(text, hour, minute, second);
  if (count == 0) return false;
  if (count == 3 && (take(text, ".") || take(text, ",") || take(text, ":") || starts_with_digit(text)))
    time.fraction = take_fraction(text);
  if (!text.empty()) {
    if (text == "-AM" || text == "-PM") text.remove_prefix(1);
    text = trimmed(text);
    const bool after_noon = take(text, "PM") || take(text, "pm") || take(text, "p.m.");
    if (after_noon || take(text, "AM") || take(text, "am") || take(text, "a.m.")) {
      if (hour > 12) return false;
      hour = hour % 12 + (after_noon ? 12 : 0);
      text = trimmed(text);
    }
    // A period goes by its start, and a zone that is only named, as US/Eastern, leaves the time as written.
    const bool is_period = text.starts_with("- ") && text.find(':') != std::string_view::npos;
    const bool names_zone = !text.empty() && is_letter(text[0]) && text.find('/') != std::string_view::npos &&
                            std::ranges::none_of(text, is_digit);
    if (!text.empty() && !is_period && !names_zone && !take_offset(text, time)) return false;
  }
  time.seconds = 3600 * hour + 60 * minute + second;
  return minute < 60 && second <= 60 && time.seconds <= 86'400;
}

bool is_date(std::string_view cell) {
  cell = trimmed(cell);
  TimeOfDay time;
  const auto date = take_date(cell);
  return date && date->parts[1] <= 31 && parse_time_of_day(cell, time);
}

bool is_time_of_day(std::string_view cell) {
  TimeOfDay time;
  return cell.find(':') != std::string_view::npos && parse_time_of_day(trimmed(cell), time);
}

}  // namespace levykit::io
