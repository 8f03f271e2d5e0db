#include "io/reading/time_columns.hpp"

#include <cmath>
#include <set>

#include "core/require.hpp"
#include "io/reading/cells.hpp"

namespace levykit::io {
namespace {

using Type = TimeForm::Type;

constexpr std::array<std::string_view, 6> part_names{"year", "month", "day", "hour", "minute", "second"};

/// Whether nearly all of a column's cells that are not missing pass a test.
template <class Test>
bool mostly(const SampleColumn& column, const Test& test) {
  std::size_t passed = 0;
  std::size_t failed = 0;
  for (const std::string& cell : column.cells) {
    if (!is_missing(cell)) ++(test(cell) ? passed : failed);
    if (20 * failed > column.cells.size()) return false;
  }
  return passed > 19 * failed;
}

/// Whether the numbers move, and nearly always the same way.
bool is_ordered(const std::vector<double>& numbers) {
  std::size_t up = 0;
  std::size_t down = 0;
  for (std::size_t i = 1; i < numbers.size(); ++i) {
    up += numbers[i] > numbers[i - 1] ? 1 : 0;
    down += numbers[i] < numbers[i - 1] ? 1 : 0;
  }
  return std::max(up, down) > 10 * std::min(up, down);
}

bool is_compact_date(std::string_view cell) {
  TimeOfDay time;
  const auto date = cell.size() >= 8 && std::ranges::all_of(cell, is_digit) ? take_date(cell) : std::nullopt;
  return date && date->parts[0] >= 1500 && date->parts[0] < 2300 &&
         day_number(date->parts[0], date->parts[1], date->parts[2]) && parse_time_of_day(cell, time);
}

bool is_six_digit_date(std::string_view cell) {
  if (cell.size() != 6 || !std::ranges::all_of(cell, is_digit)) return false;
  const int digits = std::stoi(std::string(cell));
  return day_number(2000, digits / 100 % 100, digits % 100).has_value();
}

/// Whether numbers end in an hour, or an hour and a minute: they go from 23 straight to 00, as no count of seconds
/// does.
bool ends_in_a_clock(const std::vector<double>& numbers) {
  const auto ends_in_hours = [&](double unit) {
    std::set<double> hours;
    std::set<double> days;
    for (const double number : numbers) {
      if (number >= 1e12 || std::fmod(number, unit) >= 60) return false;
      hours.insert(std::fmod(std::floor(number / unit), 100));
      days.insert(std::floor(number / unit / 100));
    }
    return *hours.rbegin() <= 24 && hours.size() >= 6 && days.size() >= 2 && numbers.size() >= 6 * days.size() &&
           numbers.size() >= 30;
  };
  return ends_in_hours(1) || ends_in_hours(100);
}

/// From 1979 to 2103, in any unit from seconds to nanoseconds.
bool is_recent_epoch(double number) {
  for (int unit = 0; unit < 3 && number >= 1e10; ++unit) number /= 1000;
  return number > 3e8 && number < 4.2e9;
}

bool has_time_name(const SampleColumn& column) { return std::ranges::any_of(column.aliases, names_a_time); }

/// What kind of timestamp a column holds, by its cells and its name; none if it holds none.
Type stamp_type(const Layout& layout, std::size_t index, bool named) {
  const SampleColumn& column = layout.columns[index];
  if (column.kind == CellKind::date) return Type::dates;
  if (column.kind != CellKind::number || layout.columns.size() == 1) return Type::none;
  named |= has_time_name(column);
  if (!named && !column.name.empty() && index > 0) return Type::none;
  const std::vector<double> numbers = numbers_in(column);
  const bool leads_unnamed = index == 0 && column.name.empty();
  if (numbers.empty() || !(named || leads_unnamed || is_ordered(numbers))) return Type::none;
  if (mostly(column, is_compact_date)) return Type::dates;
  const std::string name = simple_name(column.name);
  if (((named && name != "time") || (leads_unnamed && numbers.size() > 13)) &&
      (holds_whole_months(column) || mostly(column, is_six_digit_date)))
    return Type::six_digits;
  if (named && std::max(std::abs(median_of(numbers)), std::abs(numbers[0])) >= 1e8 && numbers[0] != 0)
    return ends_in_a_clock(numbers) ? Type::dates : Type::epoch;
  const bool is_recent = 20 * std::ranges::count_if(numbers, is_recent_epoch) > 19 * std::ssize(numbers);
  return is_recent && !name.ends_with("id") ? Type::epoch : Type::none;
}

std::optional<std::size_t> column_named(const Layout& layout, std::initializer_list<std::string_view> names) {
  for (std::size_t j = 0; j < layout.columns.size(); ++j)
    if (is_one_of(simple_name(layout.columns[j].name), names)) return j;
  return std::nullopt;
}

std::optional<std::size_t> time_of_day_for(const Layout& layout, std::size_t date) {
  const auto& columns = layout.columns;
  for (const std::size_t j : {date + 1, date - 1})
    if (j < columns.size() && columns[j].kind == CellKind::time_of_day) return j;
  const auto named = column_named(layout, {"time", "hour", "zeit", "uhrzeit", "timem"});
  if (!named || *named == date) return std::nullopt;
  const auto is_short_number = [](auto& cell) { return cell.size() <= 6 && std::ranges::all_of(cell, is_digit); };
  const SampleColumn& column = columns[*named];
  return column.kind == CellKind::time_of_day || mostly(column, is_short_number) ? named : std::nullopt;
}

std::size_t distinct_times(const Layout& layout, const std::vector<std::size_t>& columns) {
  std::set<std::string> times;
  for (std::size_t i = 0; i < layout.columns[0].cells.size(); ++i)
    times.insert(layout.columns[columns.front()].cells[i] + layout.columns[columns.back()].cells[i]);
  return times.size();
}

/// The first column of `stamps`, with its time of day. It yields to a much finer one, as a month or an expiry must.
std::vector<std::size_t> best_stamp(const Layout& layout, std::span<const std::size_t> stamps, Kind kind,
                                    const std::function<bool(std::size_t)>& is_free) {
  // Trade numbers of ten digits pass for seconds, so an unnamed column of them yields to any other.
  const SampleColumn& first = layout.columns[stamps[0]];
  if (stamps.size() > 1 && !has_time_name(first) && stamp_type(layout, stamps[0], false) == Type::epoch &&
      median_of(numbers_in(first)) < 1e10)
    stamps = stamps.subspan(1);
  std::vector<std::size_t> best;
  for (const std::size_t j : stamps) {
    const bool is_day = stamp_type(layout, j, false) != Type::epoch && !has_clock(layout.columns[j]);
    const auto clock = is_day ? time_of_day_for(layout, j) : std::nullopt;
    const auto columns = clock && is_free(*clock) ? std::vector{j, *clock} : std::vector{j};
    if (best.empty() || (kind != Kind::events && distinct_times(layout, columns) > 3 * distinct_times(layout, best)))
      best = columns;
  }
  return best;
}

/// Text that is meant as a time, though in no known form. To pass it over would be to run without times.
bool is_unknown_time(const SampleColumn& column) {
  return column.kind == CellKind::text && mostly(column, [&](std::string_view cell) {
           return has_time_name(column) ? std::ranges::count_if(cell, is_digit) >= 4 : take_date(cell).has_value();
         });
}

/// Day numbers from 1927 to 2064. A column that is merely called time is more often seconds or steps.
bool is_spreadsheet_day(const SampleColumn& column) {
  const std::string name = simple_name(column.name);
  if (!has_time_name(column) || (name.find("dat") == std::string::npos && name != "timestamp")) return false;
  const std::vector<double> numbers = numbers_in(column);
  return !numbers.empty() && numbers[0] > 1e4 && median_of(numbers) > 1e4 && median_of(numbers) < 6e4;
}

std::vector<std::size_t> find_times(const Plan& plan, const Request& request) {
  const Layout& layout = plan.layout;
  const auto is_free = [&](std::size_t j) {
    return layout.columns.size() > 1 && std::ranges::count(plan.values, j, &ValueColumn::index) == 0 && plan.by != j;
  };
  std::vector<std::size_t> stamps;
  for (std::size_t j = 0; j < layout.columns.size(); ++j)
    if (is_free(j) && holds_times(layout, j)) stamps.push_back(j);
  if (!stamps.empty()) return best_stamp(layout, stamps, request.kind, is_free);

  std::vector<std::size_t> parts;
  for (const std::string_view name : part_names) {
    const auto column = column_named(layout, {name});
    if (!column || !is_free(*column)) break;
    parts.push_back(*column);
  }
  if (parts.size() > 1) return parts;
  for (std::size_t j = 0; j < layout.columns.size(); ++j) {
    const SampleColumn& column = layout.columns[j];
    const std::string name = simple_name(column.name);
    if (!is_free(j)) continue;
    if (column.kind == CellKind::number && has_time_name(column) && j + 1 < layout.columns.size() &&
        layout.columns[j + 1].kind == CellKind::time_of_day)
      return {j, j + 1};
    if (column.kind == CellKind::time_of_day || is_unknown_time(column) || is_spreadsheet_day(column) ||
        is_one_of(name, {"time", "times", "date", "datetime", "timestamp"}))
      return {j};
    if (column.kind != CellKind::number || !is_one_of(name, {"t", "year", "datum"})) continue;
    const std::vector<double> numbers = numbers_in(column);
    const bool repeats = std::ranges::adjacent_find(numbers) != numbers.end();
    if (is_ordered(numbers) && (name != "year" || !repeats || request.kind == Kind::events)) return {j};
  }
  return {};
}

std::vector<std::size_t> named_times(const Layout& layout, const std::vector<std::string>& names) {
  std::vector<std::size_t> columns;
  for (std::string_view rest : names) {
    for (std::size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1))
      columns.push_back(layout.find(std::string(rest.substr(0, comma = rest.find(','))), "--time"));
  }
  require(columns.size() <= part_names.size(), "`--time` lists {} columns; year to second are at most 6",
          columns.size());
  const auto rank = [&](std::size_t j) {
    return std::ranges::find(part_names, simple_name(layout.columns[j].name)) - part_names.begin();
  };
  if (std::ranges::all_of(columns, [&](std::size_t j) { return rank(j) < std::ssize(part_names); }))
    std::ranges::sort(columns, {}, rank);
  if (columns.size() == 2 && layout.columns[columns[0]].kind == CellKind::time_of_day)
    std::swap(columns[0], columns[1]);
  return columns;
}

}  // namespace

bool holds_times(const Layout& layout, std::size_t column) { return stamp_type(layout, column, false) != Type::none; }

NumberForm number_form_of(const SampleColumn& column) {
  NumberSurvey survey;
  for (const std::string& cell : column.cells) survey.see(cell);
  return survey.form(survey.decimal().value_or('.'));
}

std::vector<double> numbers_in(const SampleColumn& column) {
  const auto is_plain = [](const std::string& cell) {
    return cell.find_first_not_of("0123456789") == std::string::npos;
  };
  const NumberForm form = std::ranges::all_of(column.cells, is_plain) ? NumberForm{} : number_form_of(column);
  std::vector<double> numbers;
  for (const std::string& cell : column.cells)
    if (double number = 0; form.parse(cell, number)) numbers.push_back(number);
  return numbers;
}

double median_of(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

bool has_clock(const SampleColumn& column) {
  return std::ranges::any_of(column.cells, [](std::string_view cell) {
    TimeOfDay time;
    return take_date(cell) && parse_time_of_day(cell, time) && time.seconds != 0;
  });
}

bool holds_whole_months(const SampleColumn& column) {
  return mostly(column, [](auto& cell) { return month_as_number(cell).has_value(); });
}

std::vector<std::size_t> time_columns_of(const Plan& plan, const Request& request) {
  const ReadOptions& options = request.options;
  if (options.time == std::vector<std::string>{"none"}) return {};
  std::vector<std::size_t> columns =
      options.time.empty() ? find_times(plan, request) : named_times(plan.layout, options.time);
  if (columns.empty() && options.time_format && plan.layout.columns.size() > 1) columns = {0};
  return columns;
}

TimeForm::Type time_type_of(const Plan& plan) {
  const SampleColumn& column = plan.layout.columns[plan.times[0]];
  const bool alone = plan.times.size() == 1;
  if (alone && column.typed != nullptr && column.typed->type == FrameColumn::Type::timestamps) return Type::seconds;
  const Type stamp = stamp_type(plan.layout, plan.times[0], true);
  if (plan.times.size() == 2 && (stamp == Type::dates || stamp == Type::six_digits)) return stamp;
  if (plan.times.size() == 2 && plan.layout.columns[plan.times[1]].kind == CellKind::time_of_day) return Type::excel;
  if (!alone) return Type::parts;
  if (stamp != Type::none) return stamp;
  if (column.kind != CellKind::number) return column.kind == CellKind::time_of_day ? Type::time_of_day : Type::dates;
  if (is_spreadsheet_day(column)) return Type::excel;
  const double typical = median_of(numbers_in(column));
  const bool is_date_name = simple_name(column.name).find("dat") != std::string::npos;
  // Digits such as 31012024 are a date in a form that needs a pattern, and no count of days.
  return is_date_name && typical >= 6e4 && (typical < 6e5 || typical >= 1e6) ? Type::dates : Type::numbers;
}

}  // namespace levykit::io
