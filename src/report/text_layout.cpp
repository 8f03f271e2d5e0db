#include "report/text_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace levykit::report {
namespace {

constexpr std::size_t page_width = 100;

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string figure(double number, int digits) {
  if (std::isnan(number)) return "n/a";
  if (std::isinf(number)) return number > 0 ? "infinity" : "-infinity";
  const double size = std::abs(number);
  if (size < std::pow(10, digits) - 0.5 || size >= 1e12) return fmt::format("{:.{}g}", number, digits);
  std::string text = fmt::format("{:.0f}", size);
  for (int at = static_cast<int>(text.size()) - 3; at > 0; at -= 3) text.insert(at, ",");
  return number < 0 ? "-" + text : text;
}

std::string percent(double fraction, int digits) {
  return figure(100 * fraction, digits) + (std::isfinite(fraction) ? "%" : "");
}

std::string range(const Interval& interval, int digits) {
  return figure(interval.lower, digits) + " to " + figure(interval.upper, digits);
}

std::string labelled(std::string_view label, std::string_view text, std::size_t column) {
  std::string lines;
  std::string line = fmt::format("{:{}}", label, column - 1);
  for (bool first = true; !text.empty(); first = false) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(text.size(), word.size() + 1));
    if (!first && width_of(line) + 1 + width_of(word) > page_width) {
      lines += line + "\n";
      line.assign(column - 1, ' ');
    }
    line += fmt::format(" {}", word);
  }
  return lines + line + "\n";
}

std::string columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t j = 0; j < row.size(); ++j) widths[j] = std::max(widths[j], width_of(row[j]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t j = 0; j < row.size(); ++j) text += std::string(2 + widths[j] - width_of(row[j]), ' ') + row[j];
    text.erase(text.find_last_not_of(' ') + 1);
    text += "\n";
  }
  return text;
}

std::string warning_lines(std::span<const Warning> warnings) {
  std::string text;
  for (const Warning& warning : warnings) text += labelled("Warning", warning.message);
  return text;
}

}  // namespace levykit::report
