#include "io/reading/time_columns.hpp"

#include <cmath>
#include <map>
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

NumberForm number_form_of(const SampleColumn& column) {
  NumberSurvey survey;
  for (const std::string& cell : column.cells) survey.see(cell);
  return survey.form(survey.decimal().value_or('.'));
}

std::vector<double> numbers_in(const SampleColumn& column) {
  std::vector<double> numbers;
  for (const std::string& cell : column.cells)
    if (double number = 0; parse_plain(cell, number) || parse_plain(cell, number, ',')) numbers.push_back(number);
  return numbers;
}

double median_of(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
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

bool is_six_digit_date(std::string_view cell, bool whole_month) {
  if (cell.size() != 6 || !std::ranges::all_of(cell, is_digit)) return false;
  const int digits = std::stoi(std::string(cell));
  return whole_month ? digits > 170'000 && digits < 220'000 && day_number(digits / 100, digits % 100, 1)
                     : day_number(2000, digits / 100 % 100, digits % 100).has_value();
}

/// From 1979 to 2103, in any unit from seconds to nanoseconds.
bool is_recent_epoch(std::string_view cell) {
  double number = 0;
  if (!parse_plain(cell, number)) return false;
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
  if ((named && name != "time") || (leads_unnamed && numbers.size() > 13)) {
    for (const bool whole_month : {true, false})
      if (mostly(column, [&](auto& cell) { return is_six_digit_date(cell, whole_month); })) return Type::six_digits;
  }
  if (named && std::max(std::abs(median_of(numbers)), std::abs(numbers[0])) >= 1e8 && numbers[0] != 0)
    return Type::epoch;
  return !name.ends_with("id") && mostly(column, is_recent_epoch) ? Type::epoch : Type::none;
}

std::optional<std::size_t> column_named(const Layout& layout, std::initializer_list<std::string_view> names) {
  for (std::size_t j = 0; j < layout.columns.size(); ++j)
    if (is_one_of(simple_name(layout.columns[j].name), names)) return j;
  return std::nullopt;
}

bool has_clock(const SampleColumn& column) {
  return std::ranges::any_of(column.cells, [](std::string_view cell) {
    TimeOfDay time;
    return take_date(cell) && parse_time_of_day(cell, time) && time.seconds != 0;
  });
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
    if (column.kind == CellKind::time_of_day || is_unknown_time(column) ||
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

Type type_of(const Plan& plan) {
  const SampleColumn& column = plan.layout.columns[plan.times[0]];
  const bool alone = plan.times.size() == 1;
  if (alone && column.typed != nullptr && column.typed->type == FrameColumn::Type::timestamps) return Type::seconds;
  const Type stamp = stamp_type(plan.layout, plan.times[0], true);
  if (plan.times.size() == 2 && (stamp == Type::dates || stamp == Type::six_digits)) return stamp;
  if (plan.times.size() == 2 && plan.layout.columns[plan.times[1]].kind == CellKind::time_of_day) return Type::excel;
  if (!alone) return Type::parts;
  if (stamp != Type::none) return stamp;
  if (column.kind != CellKind::number) return column.kind == CellKind::time_of_day ? Type::time_of_day : Type::dates;
  // Day numbers from 1927 to 2064; a column that is merely called time is more often seconds or steps.
  const std::vector<double> numbers = numbers_in(column);
  const double typical = median_of(numbers);
  const std::string name = simple_name(column.name);
  const bool is_date_name = name.find("dat") != std::string::npos;
  if (numbers.empty() || numbers[0] <= 1e4) return Type::numbers;
  if ((is_date_name || name == "timestamp") && typical > 1e4 && typical < 6e4) return Type::excel;
  // Digits such as 31012024 are a date in a form that needs a pattern, and no count of days.
  return is_date_name && typical >= 6e4 && (typical < 6e5 || typical >= 1e6) ? Type::dates : Type::numbers;
}

/// Applies a `--time-format` that is a word, and returns the order of a date's parts if it names one.
std::optional<DateOrder> apply_format_word(TimeForm& form, const std::string& word) {
  const std::map<std::string_view, DateOrder> orders{{"day-first", DateOrder::day_first},
                                                     {"month-first", DateOrder::month_first},
                                                     {"year-first", DateOrder::year_first}};
  const std::map<std::string_view, double> units{{"s", 1}, {"ms", 1e3}, {"us", 1e6}, {"ns", 1e9}};
  if (orders.contains(word)) return orders.at(word);
  require(units.contains(word) || word == "excel" || word == "number",
          "`--time-format` is {}; it must be day-first, month-first, year-first, s, ms, us, ns, excel, number, or a "
          "pattern such as %d/%m/%Y",
          quote(word));
  form.type = word == "excel" ? Type::excel : word == "number" ? Type::numbers : Type::epoch;
  if (units.contains(word)) form.epoch_units = units.at(word);
  return std::nullopt;
}

/// The commonest shape of date, and whether most rows have an offset.
void settle_shape(Plan& plan) {
  std::array<std::size_t, 3> shapes{};
  std::ptrdiff_t offsets = 0;
  const auto& columns = plan.layout.columns;
  for (std::size_t i = 0; i < columns[0].cells.size(); ++i) {
    std::string_view text = columns[plan.times[0]].cells[i];
    if (const auto date = plan.time.type == Type::time_of_day ? std::nullopt : take_date(text))
      ++shapes.at(static_cast<std::size_t>(date->shape));
    if (plan.times.size() > 1) text = columns[plan.times.back()].cells[i];
    if (TimeOfDay time; parse_time_of_day(text, time)) offsets += time.has_offset ? 1 : -1;
  }
  plan.time.shape = static_cast<DateParts::Shape>(std::ranges::max_element(shapes) - shapes.begin());
  plan.time.has_offsets = offsets > 0;
  plan.time.has_clock =
      plan.times.size() > 1 || plan.time.type == Type::time_of_day || has_clock(columns[plan.times[0]]);
  if (plan.time.type == Type::parts) plan.time.has_clock = plan.times.size() > 3;

  const SampleColumn& last = columns[plan.times.back()];
  if (plan.times.size() == 2 && last.kind == CellKind::number) {
    const std::size_t digits = std::ranges::max(last.cells, {}, &std::string::size).size();
    plan.time.clock_digits = digits > 4 ? 6 : digits > 2 ? 4 : 2;
    // Seconds or minutes just after midnight look like hours, so only a column of that name holds hours.
    if (digits <= 2 && simple_name(last.name) != "hour") plan.time.clock_digits = 4;
  }
}

void settle_order(Plan& plan, std::optional<DateOrder> order, const ReadOn& read_on) {
  TimeForm& form = plan.time;
  const std::size_t index = plan.times[0];
  const SampleColumn& column = plan.layout.columns[index];
  if (form.type == Type::six_digits) {
    form.whole_months = mostly(column, [](auto& cell) { return is_six_digit_date(cell, true); });
    form.shape = form.whole_months ? DateParts::Shape::year_first : DateParts::Shape::three_numbers;
  }
  if (form.shape == DateParts::Shape::year_first) return;
  DateSurvey survey;
  for (const std::string& cell : column.cells) survey.see(cell, form);
  const auto is_open = [&] { return survey.has_short_years() || !(order || survey.order()); };
  if (is_open()) {
    read_on([&](std::span<const std::string_view> cells) {
      if (index < cells.size()) survey.see(cells[index], form);
      return is_open();
    });
  }
  if (!order) order = survey.order();
  require(order.has_value(),
          "{}: every date in {}, such as {}, can be read in more than one order; give `--time-format day-first`, "
          "month-first or year-first",
          plan.layout.name, plan.layout.label(index), quote(column.cells.empty() ? "" : column.cells[0]));
  form.order =
      form.shape == DateParts::Shape::named_month && order == DateOrder::month_first ? DateOrder::day_first : *order;
  if (!survey.has_short_years()) return;
  const auto first_year = survey.first_year(form.order);
  require(first_year.has_value(), "{}: the two-digit years in {} span a century or more; save the file with full years",
          plan.layout.name, plan.layout.label(index));
  form.first_year = *first_year;
}

std::vector<std::optional<double>> sample_times(const Plan& plan, const TimeForm& form) {
  std::vector<std::optional<double>> times;
  TimeParser parser(form);
  for (std::size_t i = 0; i < plan.layout.columns[0].cells.size(); ++i) {
    std::vector<std::string_view> cells;
    for (const std::size_t j : plan.times) cells.emplace_back(plan.layout.columns[j].cells[i]);
    double time = 0;
    times.push_back(parser.parse(cells, time) ? std::optional(time) : std::nullopt);
  }
  return times;
}

/// A pattern is slow to apply and knows one century, so where it only spells out a known form, that form is kept.
void apply_pattern(Plan& plan, std::string pattern, const ReadOn& read_on) {
  // In Python's patterns %f is the fraction that %S reads here.
  if (const std::size_t at = pattern.find("%S.%f"); at != std::string::npos) pattern.erase(at + 2, 3);
  for (std::size_t at = 0; (at = pattern.find("%-")) != std::string::npos;) pattern.erase(at + 1, 1);
  TimeForm literal{.type = Type::pattern, .pattern = pattern};
  const auto understood = [](const auto& times) {
    return std::ranges::count_if(times, [](auto time) { return time.has_value(); });
  };
  if (understood(sample_times(plan, literal)) == 0) literal.has_offsets = true;
  const auto wanted = sample_times(plan, literal);
  literal.has_clock =
      std::ranges::any_of(wanted, [](auto time) { return std::fmod(time.value_or(0), seconds_per_day) != 0; });

  const auto place = [&](const char* letters) { return pattern.find_first_of(letters); };
  const std::size_t first = std::min({place("de"), place("mbBD"), place("yYF")});
  if (plan.time.type == Type::dates && understood(wanted) > 0) {
    settle_order(plan,
                 first == place("de")    ? DateOrder::day_first
                 : first == place("yYF") ? DateOrder::year_first
                                         : DateOrder::month_first,
                 read_on);
    TimeForm one_century = plan.time;
    one_century.first_year = literal.first_year;
    if (sample_times(plan, one_century) == wanted) return;
  }
  plan.time = literal;
}

}  // namespace

bool holds_times(const Layout& layout, std::size_t column) { return stamp_type(layout, column, false) != Type::none; }

void plan_times(Plan& plan, const Request& request, const ReadOn& read_on) {
  const ReadOptions& options = request.options;
  if (options.time == std::vector<std::string>{"none"}) return;
  plan.times = options.time.empty() ? find_times(plan, request) : named_times(plan.layout, options.time);
  if (plan.times.empty() && options.time_format && plan.layout.columns.size() > 1) plan.times = {0};
  if (plan.times.empty()) return;

  TimeForm& form = plan.time;
  const SampleColumn& column = plan.layout.columns[plan.times[0]];
  form.type = type_of(plan);
  if (form.type == Type::seconds) {
    form.zone = column.typed->zone;
    form.has_offsets = !form.zone.empty();
    form.has_clock = has_clock(column);
    return;
  }
  const bool has_pattern = options.time_format && options.time_format->find('%') != std::string::npos;
  const auto order = options.time_format && !has_pattern ? apply_format_word(form, *options.time_format) : std::nullopt;
  if (form.is_numeric() && !has_pattern) {
    require(plan.times.size() == 1 || (plan.times.size() == 2 && form.type == Type::excel),
            "`--time-format` is for one column of numbers, but `--time` has several");
    form.number = number_form_of(column);
    form.typical_epoch = median_of(numbers_in(column));
    form.has_clock = form.type != Type::excel || plan.times.size() == 2 ||
                     !std::ranges::all_of(numbers_in(column), [](double day) { return day == std::floor(day); });
    return;
  }
  settle_shape(plan);
  if (has_pattern) return apply_pattern(plan, *options.time_format, read_on);
  if (form.type == Type::dates || form.type == Type::six_digits) settle_order(plan, order, read_on);
}

}  // namespace levykit::io
