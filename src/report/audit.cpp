#include "levykit/report/audit.hpp"

#include <fmt/format.h>

#include "report/text_layout.hpp"

namespace levykit {
namespace {

std::string count(std::int64_t number) { return report::figure(static_cast<double>(number)); }

std::string reading(const Source& source) {
  if (source.value_column.empty()) return "";
  const auto& files = source.files;
  std::string text = files.size() > 2 ? fmt::format("{} and {} more files", files[0], files.size() - 1)
                                      : fmt::format("{}", fmt::join(files, " and "));
  const auto bracketed = [](const std::string& note) { return note.empty() ? "" : " (" + note + ")"; };
  if (!text.empty()) text += bracketed(source.layout) + ": ";
  text += "values from " + source.value_column + bracketed(source.number_format);
  if (!source.time_column.empty()) text += ", times from " + source.time_column + bracketed(source.time_format);
  return report::labelled("Read", text);
}

std::string left_out(const Source& source, std::int64_t ties, std::int64_t excluded) {
  std::vector<std::string> parts;
  const auto rows = [](std::int64_t number) { return count(number) + (number == 1 ? " row" : " rows"); };
  for (const DroppedRows& dropped : source.dropped) {
    std::string place = source.place(dropped.first_line);
    if (source.files.size() == 1) place.resize(place.find(" of "));
    parts.push_back(
        fmt::format("{} {} ({}{})", rows(dropped.count), dropped.reason, dropped.count > 1 ? "from " : "", place));
  }
  if (ties > 0) parts.push_back(rows(ties) + " followed by another at the same time");
  if (excluded > 0) parts.push_back(count(excluded) + (excluded == 1 ? " move" : " moves") + " on request");
  return parts.empty() ? "" : report::labelled("Left out", fmt::format("{}", fmt::join(parts, "; ")));
}

}  // namespace

std::string audit_lines(const Input& input) {
  const char* noun = input.kind == Kind::events ? "values, as events" : name_of(input.kind);
  std::string data = fmt::format("{} {}", count(input.values), noun);
  if (input.axis != TimeAxis::none) data += ", from " + input.first.time.text() + " to " + input.last.time.text();
  return reading(input.source) + report::labelled("Data", data) + left_out(input.source, input.ties, input.excluded);
}

std::string audit_lines(const Source& source) { return reading(source) + left_out(source, 0, 0); }

}  // namespace levykit
