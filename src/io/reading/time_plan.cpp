#include "io/reading/time_plan.hpp"

#include <cmath>
#include <map>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "io/reading/time_columns.hpp"

namespace levykit::io {
namespace {

using Type = TimeForm::Type;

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
    form.whole_months = holds_whole_months(column);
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

void plan_times(Plan& plan, const Request& request, const ReadOn& read_on) {
  const ReadOptions& options = request.options;
  plan.times = time_columns_of(plan, request);
  if (plan.times.empty()) return;

  TimeForm& form = plan.time;
  const SampleColumn& column = plan.layout.columns[plan.times[0]];
  form.type = time_type_of(plan);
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
