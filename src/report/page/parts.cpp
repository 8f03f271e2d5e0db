#include "report/page/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/reading/cells.hpp"
#include "levykit/report/audit.hpp"
#include "report/text_layout.hpp"

namespace levykit::report {

PageTable facts_of(std::string_view lines, std::string title) {
  using io::trimmed;
  PageTable table{.title = std::move(title)};
  for (std::size_t end = 0; !lines.empty(); lines.remove_prefix(std::min(lines.size(), end + 1))) {
    const std::string_view line = lines.substr(0, end = std::min(lines.find('\n'), lines.size()));
    if (line.empty()) continue;
    // A label that is too long pushes its text to the right.
    const std::size_t gap = std::min(line.find(' ', label_width - 1), line.size());
    const std::string_view label = trimmed(line.substr(0, gap));
    if (!label.empty() || table.rows.empty()) table.rows.push_back({std::string(label), ""});
    std::string& text = table.rows.back()[1];
    text.append(text.empty() ? "" : " ").append(trimmed(line.substr(gap)));
  }
  // A page shows warnings at its top.
  std::erase_if(table.rows, [](const auto& row) { return row[0] == "Warning"; });
  return table;
}

Section audit_section(const Input& input) {
  return {.title = "What was read", .tables = {facts_of(audit_lines(input))}};
}

std::string subject_of(const Input& input) {
  const Source& source = input.source;
  if (source.value_column.empty()) return "the series";
  if (source.files.size() != 1) return source.value_column;
  return source.value_column + " in " + source.files[0].substr(source.files[0].rfind('/') + 1);
}

std::string extent_of(const Input& input) {
  const char* noun = input.kind == Kind::events ? "values" : name_of(input.kind);
  std::string count = figure(static_cast<double>(input.values)) + " " + noun;
  if (input.axis == TimeAxis::none) return count;
  return fmt::format("{}, {} to {}", count, input.first.time.text(), input.last.time.text());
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
