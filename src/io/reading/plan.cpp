#include "io/reading/plan.hpp"

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "io/reading/mixture.hpp"
#include "io/reading/separator.hpp"
#include "io/reading/time_columns.hpp"
#include "io/reading/time_plan.hpp"

namespace levykit::io {
namespace {

/// Past this many rows with no decimals to tell by, the numbers are held to a decimal point.
constexpr std::size_t most_rows_without_decimals = 500'000;

/// pandas and R write their row labels as a first column with no name.
bool is_row_labels(const Layout& layout, std::size_t column) {
  return column == 0 && layout.has_header && layout.columns.size() > 1 &&
         is_one_of(simple_name(layout.columns[0].name), {"", "unnamed0"});
}

std::vector<std::size_t> number_columns(const Plan& plan) {
  const Layout& layout = plan.layout;
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < layout.columns.size(); ++j) {
    const bool is_taken = std::ranges::count(plan.times, j) > 0 || plan.by == j ||
                          std::ranges::count(plan.conditions, j, &Condition::index) > 0 ||
                          std::ranges::count(plan.values, j, &ValueColumn::index) > 0;
    if (layout.columns[j].kind == CellKind::number && !is_taken && !is_row_labels(layout, j) && !holds_times(layout, j))
      columns.push_back(j);
  }
  return columns;
}

std::size_t the_value_column(const Plan& plan) {
  const Layout& layout = plan.layout;
  const std::vector<std::size_t> numbers = number_columns(plan);
  if (numbers.size() == 1) return numbers[0];
  // A series may start long after its table does.
  if (layout.columns.size() == plan.times.size() + 1 && layout.columns.back().kind == CellKind::missing)
    return layout.columns.size() - 1;
  using Names = std::initializer_list<std::string_view>;
  for (const Names names :
       {Names{"adjclose", "adjustedclose", "closeadj", "closeadjusted", "adjcloseprice", "5adjustedclose"},
        Names{"close", "closelast", "closeprice", "closingprice", "4close", "schluss", "schlusskurs", "schlußkurs"},
        Names{"last", "lastprice", "pxlast", "zuletzt", "dernier"}, Names{"price"}}) {
    const auto is_named = [&](const std::string& alias) { return is_one_of(simple_name(alias), names); };
    std::vector<std::size_t> found;
    for (const std::size_t j : numbers)
      if (std::ranges::any_of(layout.columns[j].aliases, is_named)) found.push_back(j);
    if (found.size() == 1) return found[0];
    require(found.empty(), "{} has several columns of prices; choose one with `--value`: {}", layout.name,
            layout.list(found));
  }
  const std::size_t fields = layout.columns.size() - (plan.times.size() == 2 ? 1 : 0);
  const std::size_t second = plan.times == std::vector<std::size_t>{0, 1} ? 2 : 1;
  if (!layout.has_header && fields <= 3 && std::ranges::count(numbers, second) > 0) return second;
  require(!numbers.empty(), "{} has no column of numbers beside its times; name one with `--value`. The columns are {}",
          layout.name, layout.list());
  refuse("{} has several columns of numbers; choose one with `--value`: {}", layout.name, layout.list(numbers));
}

std::vector<Condition> conditions_of(const Layout& layout, const std::vector<std::string>& terms) {
  std::vector<Condition> conditions;
  std::vector<std::string>* last = nullptr;
  for (const std::string& term : terms) {
    // The command line cuts at commas, so symbol=A,B arrives in two terms. It may mean either, or one name.
    if (last != nullptr && term.find('=') == std::string::npos) {
      last->insert(last->end(), {std::string(trimmed(term)), last->back() + "," + term});
      continue;
    }
    const std::size_t equals = term.find('=');
    require(equals != std::string::npos, "`--where` is {}; it must be like symbol=ABC or flag!=X", quote(term));
    std::string_view name = std::string_view(term).substr(0, equals);
    const bool bars = take_last(name, "!");
    const std::size_t index = layout.find(std::string(name), "--where");
    auto condition = std::ranges::find(conditions, index, &Condition::index);
    if (condition == conditions.end()) condition = conditions.insert(condition, {.index = index});
    last = bars ? &condition->barred : &condition->allowed;
    last->emplace_back(trimmed(std::string_view(term).substr(equals + 1)));
  }
  return conditions;
}

NumberSurvey survey_of(const SampleColumn& column) {
  NumberSurvey survey;
  for (const std::string& cell : column.cells) survey.see(cell);
  return survey;
}

/// The decimal mark of the other columns, if they show one and agree.
std::optional<char> decimal_elsewhere(const Plan& plan) {
  std::optional<char> mark;
  for (std::size_t j = 0; j < plan.layout.columns.size(); ++j) {
    const SampleColumn& column = plan.layout.columns[j];
    if (column.kind != CellKind::number || std::ranges::count(plan.times, j) > 0) continue;
    const auto own = survey_of(column).decimal();
    if (own && mark && own != mark) return std::nullopt;
    if (own) mark = own;
  }
  return mark;
}

NumberForm number_form_of(const Plan& plan, std::size_t index, const ReadOptions& options, const ReadOn& read_on) {
  const Layout& layout = plan.layout;
  const SampleColumn& column = layout.columns[index];
  if (column.typed != nullptr) return {};
  NumberSurvey survey = survey_of(column);
  std::optional<char> mark = decimal_of(options);
  const bool is_given = mark.has_value();
  if (!mark) mark = survey.decimal();
  // Between bare commas, a comma cannot be part of a number.
  if (!mark && layout.separator.byte == ',' && !layout.has_quotes) mark = '.';
  if (!mark && survey.saw_numbers()) mark = decimal_elsewhere(plan);
  const auto points_may_group = [&] { return layout.separator.byte == ';' || survey.looks_grouped(); };
  const auto is_in_doubt = [&] {
    const std::string& cell = survey.doubtful_cell();
    return !cell.empty() && (cell.find(',') != std::string::npos || points_may_group());
  };
  if (!mark || !survey.saw_numbers()) {
    std::size_t rows = 0;
    read_on([&](std::span<const std::string_view> cells) {
      if (index < cells.size()) survey.see(cells[index]);
      if (!survey.saw_numbers()) return true;
      return !mark && !survey.decimal() && (is_in_doubt() || ++rows < most_rows_without_decimals);
    });
    if (!mark) mark = survey.decimal();
  }
  require(
      mark || !is_in_doubt(),
      "{}: in {}, the mark in {} may be decimal or may group thousands; give `--decimal point` or `--decimal comma`",
      layout.name, layout.label(index), quote(survey.doubtful_cell()));
  NumberForm form = survey.form(mark.value_or('.'));
  form.bare_groups = is_given || (mark && form.bare_groups);
  return form;
}

}  // namespace

bool Condition::keeps(std::string_view cell) const {
  cell = trimmed(cell);
  const auto matches = [&](const std::string& term) {
    double one = 0;
    double other = 0;
    // A code such as 007 is not the number 7, but 1.0 is 1.
    const bool has_point = cell.find('.') != std::string_view::npos || term.find('.') != std::string::npos;
    return cell == term || (has_point && parse_plain(cell, one) && parse_plain(term, other) && one == other);
  };
  return (allowed.empty() || std::ranges::any_of(allowed, matches)) && std::ranges::none_of(barred, matches);
}

Plan plan_of(Layout layout, const Request& request, const ReadOn& read_on) {
  const ReadOptions& options = request.options;
  Plan plan{.layout = std::move(layout), .missing = options.missing};
  plan.conditions = conditions_of(plan.layout, options.where);
  if (request.by) plan.by = plan.layout.find(*request.by, "--by");
  for (const std::string& name : request.columns) plan.values.push_back({plan.layout.find(name, "--value")});
  plan_times(plan, request, read_on);
  if (request.and_the_rest) {
    for (const std::size_t j : number_columns(plan)) plan.values.push_back({j});
    require(!plan.values.empty(), "{} has no column of numbers; its columns are {}", plan.layout.name,
            plan.layout.list());
  } else if (plan.values.empty()) {
    plan.values.push_back({the_value_column(plan)});
  }
  for (ValueColumn& value : plan.values) {
    const CellKind kind = plan.layout.columns[value.index].kind;
    require(kind != CellKind::date && kind != CellKind::time_of_day,
            "{}: {} holds times, not values; correct `--value`", plan.layout.name, plan.layout.label(value.index));
    value.form = number_form_of(plan, value.index, options, read_on);
  }
  plan.may_have_totals = plan.times.empty() && plan.values[0].index > 0;
  if (!plan.by) plan.watched = watch_for_mixtures(plan, request.kind);
  return plan;
}

}  // namespace levykit::io
