#include "levykit/series/time.hpp"

#include <date/date.h>
#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "core/require.hpp"

namespace levykit {
namespace {

using Microtime = date::sys_time<std::chrono::microseconds>;

std::string iso_8601(double seconds) {
  const Microtime time{std::chrono::microseconds(std::llround(seconds * 1e6))};
  const auto midnight = date::floor<date::days>(time);
  const date::year_month_day day(midnight);
  const date::hh_mm_ss clock(time - midnight);
  std::string text =
      fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", int(day.year()), unsigned(day.month()), unsigned(day.day()),
                  clock.hours().count(), clock.minutes().count(), clock.seconds().count());
  const auto micros = clock.subseconds().count();
  if (micros != 0) text += micros % 1000 == 0 ? fmt::format(".{:03}", micros / 1000) : fmt::format(".{:06}", micros);
  return text;
}

}  // namespace

std::string Time::text() const {
  if (!is_timestamp) return fmt::format("{:.10g}", value);
  std::string text = iso_8601(value);
  const std::size_t split = text.find('T');
  text[split] = ' ';
  if (text.ends_with(" 00:00:00")) text.resize(split);
  return text;
}

Value Time::to_value() const { return is_timestamp ? Value{iso_8601(value)} : Value{value}; }

Time Time::from_value(const Value& value) {
  const auto* text = value.get_if<std::string>();
  if (text == nullptr) return {value.as_number("a time"), false};
  std::istringstream stream(*text);
  Microtime time;
  stream >> date::parse("%FT%T", time);
  require(!stream.fail(), "{} is not an ISO 8601 time", value.brief());
  return {static_cast<double>(time.time_since_epoch().count()) / 1e6, true};
}

}  // namespace levykit
