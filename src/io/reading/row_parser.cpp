#include "io/reading/row_parser.hpp"

#include <fmt/format.h>

#include <cmath>
#include <unordered_map>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

using Cells = std::span<const std::string_view>;

bool is_sentinel(double value) {
  constexpr std::array sentinels{-99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -99999.0, -999999.0};
  return value <= sentinels[0] && std::ranges::find(sentinels, value) != sentinels.end();
}

class RowParser {
 public:
  RowParser(const Plan& plan, Block& block)
      : plan_(plan), block_(block), times_(plan.time), values_(plan.values.size()), keys_(plan.watched.size()) {
    Rows rows = std::move(block.rows);
    rows.clear();
    rows.values.resize(plan.values.size());
    block = {.rows = std::move(rows)};
    for (const std::string& mark : plan.missing)
      if (double number = 0; parse_plain(mark, number)) missing_numbers_.push_back(number);
  }

  /// `numbers`, if not null, has a frame's own number for each column, or NaN where the text is to be read.
  void add(Cells cells, std::int64_t line, const double* numbers = nullptr) {
    line_ = line;
    if (cells.size() != plan_.layout.columns.size()) [[unlikely]] {
      if (!fits_the_width(cells)) return;
      padded_.assign(cells.begin(), cells.end());
      padded_.resize(plan_.layout.columns.size());
      cells = padded_;
    }
    for (const Condition& condition : plan_.conditions)
      if (!condition.keeps(cells[condition.index])) return drop(cells, Drop::unmatched);
    double time = 0;
    if (!plan_.times.empty() && !parse_time(cells, numbers, time)) [[unlikely]]
      return reject_time(cells);
    for (std::size_t k = 0; k < values_.size(); ++k) {
      const auto& [index, form] = plan_.values[k];
      double& value = values_[k];
      if (numbers != nullptr && std::isfinite(numbers[index])) {
        value = numbers[index];
      } else if (!form.parse(cells[index], value)) [[unlikely]] {
        return reject_value(cells, plan_.values[k]);
      }
      if (!missing_numbers_.empty() && std::ranges::count(missing_numbers_, value) > 0)
        return drop(cells, Drop::no_value);
      if (is_sentinel(value)) [[unlikely]]
        block_.sentinels.add(line);
    }
    if (plan_.may_have_totals && is_total(cells[0])) return drop(cells, Drop::total);
    keep(cells, time);
  }

  void fail(std::string message) { block_.fault = Fault{line_, std::move(message)}; }

 private:
  bool parse_time(Cells cells, const double* numbers, double& time) {
    const std::size_t first = plan_.times[0];
    if (numbers != nullptr && std::isfinite(numbers[first])) {
      time = numbers[first];
      return true;
    }
    if (plan_.times.size() == 1) return times_.parse(cells.subspan(first, 1), time);
    std::array<std::string_view, 6> parts;
    for (std::size_t k = 0; k < plan_.times.size(); ++k) parts[k] = cells[plan_.times[k]];
    return times_.parse(std::span(parts).first(plan_.times.size()), time);
  }

  void keep(Cells cells, double time) {
    if (block_.stray) [[unlikely]] {
      block_.fault = block_.stray;
      return;
    }
    Rows& rows = block_.rows;
    for (std::size_t k = 0; k < keys_.size(); ++k) {
      const std::string_view cell = cells[plan_.watched[k].index];
      if (cell == keys_[k]) continue;
      keys_[k] = cell;
      if (!trimmed(cell).empty()) block_.changes.push_back({k, rows.size(), std::string(trimmed(cell))});
    }
    if (plan_.by) {
      const auto [known, is_new] = groups_.try_emplace(std::string(trimmed(cells[*plan_.by])), groups_.size());
      if (is_new) block_.group_keys.push_back(known->first);
      rows.groups.push_back(known->second);
    }
    for (std::size_t k = 0; k < values_.size(); ++k) rows.values[k].push_back(values_[k]);
    if (!plan_.times.empty()) rows.times.push_back(time);
    if (plan_.time.has_offsets) rows.offsets.push_back(times_.offset());
    rows.lines.push_back(line_);
  }

  static bool is_total(std::string_view label) {
    return !starts_with_digit(label) && is_one_of(simple_name(label), {"total", "totals", "subtotal", "grandtotal",
                                                                       "sum", "summe", "gesamt", "average", "mean"});
  }

  [[nodiscard]] bool is_marked_missing(std::string_view cell) const {
    return is_missing(cell) || std::ranges::count(plan_.missing, trimmed(cell)) > 0;
  }

  /// The reason, if a row is no attempt at data.
  [[nodiscard]] std::optional<Drop> filler(Cells cells) const {
    if (std::ranges::all_of(cells, [](auto cell) { return trimmed(cell).empty(); })) return Drop::empty;
    if (trimmed(cells[0]).starts_with('#') && !is_missing(cells[0])) return Drop::comment;
    const std::size_t index = plan_.values[0].index;
    std::string_view cell = index < cells.size() ? cells[index] : "";
    take(cell, "\uFEFF");
    if (std::ranges::count(plan_.layout.columns[index].aliases, trimmed(cell)) > 0) return Drop::header;
    return is_total(cells[0]) ? std::optional(Drop::total) : std::nullopt;
  }

  void drop(Cells cells, Drop reason) {
    const bool may_be_filler = reason != Drop::unmatched || trimmed(cells[0]).empty();
    block_.drop(may_be_filler && plan_.layout.columns[0].typed == nullptr ? filler(cells).value_or(reason) : reason,
                line_);
  }

  /// A row of words may be a footer; one that starts like data is a fault at once.
  void reject(Cells cells, bool is_like_data, std::string message) {
    if (const auto reason = filler(cells)) return block_.drop(*reason, line_);
    if (is_like_data) return fail(std::move(message));
    if (!block_.stray) block_.stray = Fault{line_, std::move(message)};
    block_.drop(Drop::footer, line_);
  }

  [[nodiscard]] bool has_number(Cells cells) const {
    const std::size_t index = plan_.values[0].index;
    return index < cells.size() && is_number(cells[index]);
  }

  void reject_time(Cells cells) {
    std::vector<std::string_view> parts;
    for (const std::size_t j : plan_.times) parts.push_back(trimmed(cells[j]));
    if (std::ranges::any_of(parts, [&](auto part) { return is_marked_missing(part); }) && !filler(cells))
      return block_.drop(Drop::no_time, line_);
    const std::string text = fmt::format("{}", fmt::join(parts, " "));
    reject(cells, std::ranges::any_of(text, is_digit) && has_number(cells),
           fmt::format("{} in {} is not a time in the column's form ({}); correct it, or give `--time-format`",
                       quote(text), plan_.layout.label(plan_.times[0]), plan_.time.description()));
  }

  void reject_value(Cells cells, const ValueColumn& column) {
    const std::string_view cell = trimmed(cells[column.index]);
    if (is_marked_missing(cell)) return drop(cells, Drop::no_value);
    const char* remedy = is_number(cell) ? "correct it, or give `--decimal`"
                         : printable(cell).find("\\x") != std::string::npos
                             ? "correct it, or name the file's `--encoding`"
                             : "correct it, or list it in `--missing`";
    reject(cells,
           !plan_.times.empty() || starts_with_digit(cell) || is_number(cell) ||
               is_one_of(lower_case(cell), {"inf", "-inf"}),
           fmt::format("{} in {} is not a number in the column's form ({}); {}", quote(cell),
                       plan_.layout.label(column.index), column.form.description(), remedy));
  }

  bool fits_the_width(Cells cells) {
    const Layout& layout = plan_.layout;
    const std::size_t width = layout.columns.size();
    const auto is_blank = [](std::string_view cell) { return trimmed(cell).empty(); };
    if (cells.size() > width ? std::ranges::all_of(cells.subspan(width), is_blank) : cells.size() >= layout.least_width)
      return true;
    if (cells.size() == plan_.times.size() && plan_.times.back() < cells.size() && is_date(cells[0])) return true;
    const std::size_t key = plan_.times.empty() ? plan_.values[0].index : plan_.times[0];
    const std::string_view start = trimmed(cells[key < cells.size() ? key : 0]);
    reject(cells, kind_of(start) != CellKind::text && starts_with_digit(start),
           fmt::format("it has {} {} where the table has {}, starting with {}; correct it, or give `--separator`",
                       cells.size(), cells.size() == 1 ? "field" : "fields", width, quote(cells[0])));
    return false;
  }

  const Plan& plan_;
  Block& block_;
  TimeParser times_;
  std::int64_t line_ = 0;
  std::vector<double> values_;
  std::vector<double> missing_numbers_;
  std::vector<std::string> keys_;
  std::vector<std::string_view> padded_;
  std::unordered_map<std::string, std::uint32_t> groups_;
};

/// A frame's cell as a file would hold it; `buffer` keeps the text of a number.
std::string_view text_of(const FrameColumn& column, std::size_t row, std::string& buffer) {
  const double cell = column.cells[row];
  if (std::isnan(cell)) return "";
  if (column.type == FrameColumn::Type::labels) return column.labels.at(static_cast<std::size_t>(cell));
  if (column.type == FrameColumn::Type::timestamps && std::abs(cell) < 2.5e11) return buffer = Time{cell, true}.text();
  return buffer =
             cell == std::floor(cell) && std::abs(cell) < 1e19 ? fmt::format("{:.0f}", cell) : fmt::format("{}", cell);
}

}  // namespace

void parse_text(std::string_view text, const Plan& plan, RowSplitter& splitter, Block& block) {
  RowParser parser(plan, block);
  for (splitter.start(text, plan.layout.separator); !block.fault && splitter.next();) {
    parser.add(splitter.cells(), splitter.line());
    if (splitter.has_open_quote()) [[unlikely]]
      parser.fail("a quote is opened and not closed");
  }
  block.line_count = splitter.lines_passed();
}

void parse_frame(const Frame& frame, std::size_t begin, std::size_t end, const Plan& plan, Block& block) {
  const std::size_t width = frame.columns.size();
  std::vector<std::size_t> as_numbers;
  std::vector<std::size_t> as_text;
  const auto need = [&](std::size_t j, bool number) {
    (number && frame.columns[j].type != FrameColumn::Type::labels ? as_numbers : as_text).push_back(j);
  };
  for (const ValueColumn& value : plan.values) need(value.index, true);
  for (const std::size_t j : plan.times) need(j, plan.time.is_numeric() && plan.times.size() == 1);
  for (const Condition& condition : plan.conditions) need(condition.index, false);
  for (const WatchedColumn& watched : plan.watched) need(watched.index, false);
  if (plan.by) need(*plan.by, false);

  RowParser parser(plan, block);
  std::vector<std::string_view> cells(width);
  std::vector<std::string> buffers(width);
  std::vector<double> numbers(width, NAN);
  for (std::size_t i = begin; i < end && !block.fault; ++i) {
    for (const std::size_t j : as_numbers) {
      numbers[j] = frame.columns[j].cells[i];
      cells[j] = std::isinf(numbers[j]) ? "inf" : "";
    }
    for (const std::size_t j : as_text) cells[j] = text_of(frame.columns[j], i, buffers[j]);
    parser.add(cells, static_cast<std::int64_t>(i - begin) + 1, numbers.data());
  }
  block.line_count = static_cast<std::int64_t>(end - begin);
}

Layout layout_of(const Frame& frame) {
  Layout layout{.name = frame.name.empty() ? "the table" : printable(frame.name)};
  require(!frame.columns.empty() && !frame.columns[0].cells.empty(), "{} has no rows", layout.name);
  require(frame.columns.size() <= most_columns, "{} has more than {} columns", layout.name, most_columns);
  const std::size_t rows = frame.columns[0].cells.size();
  std::string buffer;
  for (const FrameColumn& given : frame.columns) {
    require(given.cells.size() == rows, "the columns of {} differ in length: {} and {}", layout.name, rows,
            given.cells.size());
    SampleColumn& column = layout.columns.emplace_back(SampleColumn{.name = given.name});
    if (!given.name.empty()) column.aliases = {given.name};
    layout.has_header |= !given.name.empty();
    for (std::size_t i = 0; i < std::min(rows, sample_rows(frame.columns.size())); ++i)
      column.cells.emplace_back(trimmed(text_of(given, i, buffer)));
    column.settle_kind();
    if (given.type == FrameColumn::Type::labels) continue;
    column.typed = &given;
    column.kind = given.type == FrameColumn::Type::numbers ? CellKind::number : CellKind::date;
  }
  layout.least_width = layout.columns.size();
  return layout;
}

void visit_rows(const Frame& frame, const RowVisitor& visit) {
  std::vector<std::string_view> cells(frame.columns.size());
  std::string unused;
  for (std::size_t i = 0; i < frame.columns[0].cells.size(); ++i) {
    for (std::size_t j = 0; j < cells.size(); ++j)
      if (frame.columns[j].type == FrameColumn::Type::labels) cells[j] = text_of(frame.columns[j], i, unused);
    if (!visit(cells)) return;
  }
}

}  // namespace levykit::io
