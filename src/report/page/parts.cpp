#include "report/page/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/reading/cells.hpp"
#include "levykit/report/audit.hpp"
#include "report/text_layout.hpp"

namespace levykit::report {
namespace {

using io::trimmed;

/// Calls `visit(line, is_table, starts_block)` for each line of a summary. A table is an indented block.
template <class Visitor>
void for_each_line(std::string_view lines, const Visitor& visit) {
  bool starts_block = true;
  bool is_table = false;
  for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(std::min(lines.size(), end + 1))) {
    end = std::min(lines.find('\n'), lines.size());
    is_table = (starts_block || is_table) && lines.starts_with(' ');
    if (end > 0) visit(lines.substr(0, end), is_table, starts_block);
    starts_block = end == 0;
  }
}

}  // namespace

PageTable facts_of(std::string_view lines, std::string title) {
  PageTable table{.title = std::move(title)};
  for_each_line(lines, [&](std::string_view line, bool is_table, bool /*starts_block*/) {
    if (is_table) return;
    // A label that is too long pushes its text to the right.
    const std::size_t gap = std::min(line.find(' ', label_width - 1), line.size());
    const std::string_view label = trimmed(line.substr(0, gap));
    if (!label.empty() || table.rows.empty()) table.rows.push_back({std::string(label), ""});
    std::string& text = table.rows.back()[1];
    text.append(text.empty() ? "" : " ").append(trimmed(line.substr(gap)));
  });
  // A page shows warnings at its top.
  std::erase_if(table.rows, [](const auto& row) { return row[0] == "Warning"; });
  return table;
}

std::vector<PageTable> tables_of(std::string_view lines) {
  std::vector<PageTable> tables;
  for_each_line(lines, [&](std::string_view line, bool is_table, bool starts_block) {
    if (!is_table) return;
    std::vector<std::string> cells;
    for (line = trimmed(line); !line.empty(); line = trimmed(line.substr(cells.back().size())))
      cells.emplace_back(line.substr(0, line.find("  ")));
    if (starts_block) {
      for (std::string& cell : cells) cell = capitalized(cell);
      tables.push_back({.heading = std::move(cells)});
    } else if (cells.size() == 1) {
      tables.back().note += cells[0];
    } else {
      tables.back().rows.push_back(std::move(cells));
    }
  });
  return tables;
}

Section audit_section(const Input& input) {
  return {.title = "What was read", .tables = {facts_of(audit_lines(input))}};
}

std::string subject_of(const Input& input) {
  const std::string& column = input.source.value_column;
  return column.empty() || column == "values" || column.starts_with("column ") ? "the series" : column;
}

std::string extent_of(const Input& input) {
  const char* noun = input.kind == Kind::events ? "values" : name_of(input.kind);
  const auto& files = input.source.files;
  std::string extent = figure(static_cast<double>(input.values)) + " " + noun;
  if (files.size() == 1) extent += " from " + files[0].substr(files[0].rfind('/') + 1);
  if (input.axis == TimeAxis::none) return extent;
  return fmt::format("{}, {} to {}", extent, input.first.time.text(), input.last.time.text());
}

std::string time_unit(const Input& input) { return input.axis == TimeAxis::timestamps ? "year" : "unit of time"; }

std::string side_title(const std::string& quantity, const Input& input, Side side) {
  if (input.kind == Kind::events) return quantity + (side == Side::up ? " of events" : " of negative events");
  return quantity + (side == Side::up ? " of rises" : " of falls");
}

Axis time_axis(const Input& input) {
  return input.axis == TimeAxis::timestamps ? Axis{"", Axis::Scale::time}
                                            : Axis{input.axis == TimeAxis::none ? "" : "time"};
}

Axis size_axis(const Input& input) {
  const bool is_return = input.kind == Kind::prices;
  return {is_return ? "size of the log return" : "size", Axis::Scale::log, is_return};
}

Axis density_axis(const Input& input) {
  return {"jumps per " + time_unit(input) + " and unit of size", Axis::Scale::log};
}

Figure bar_figure(std::string name, std::string title, std::string label,
                  const std::vector<std::pair<std::string, double>>& bars) {
  Figure figure{.name = std::move(name), .title = std::move(title), .x = {.label = std::move(label)}};
  Curve& curve = figure.curves.emplace_back(Curve{.style = Curve::Style::bars, .colour = colour::blue});
  for (const auto& [category, value] : bars) {
    curve.x.push_back(value);
    curve.y.push_back(static_cast<double>(figure.y.categories.size()));
    figure.y.categories.push_back(category);
  }
  return figure;
}

std::vector<double> limits_of(std::span<const double> numbers, Axis::Scale scale, double margin) {
  const bool is_log = scale == Axis::Scale::log;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double number : numbers) {
    if (!std::isfinite(number) || (is_log && number <= 0)) continue;
    low = std::min(low, number);
    high = std::max(high, number);
  }
  if (!(low < high)) return {};
  if (is_log) return {low / std::pow(high / low, margin), high * std::pow(high / low, margin)};
  return {low - margin * (high - low), high + margin * (high - low)};
}

std::string capitalized(std::string text) {
  if (!text.empty() && text[0] >= 'a' && text[0] <= 'z') text[0] -= 'a' - 'A';
  return text;
}

}  // namespace levykit::report
