#include <fmt/format.h>

#include <cmath>

#include "levykit/report/study.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;

std::string cell(const StudyColumn& column, std::size_t row) {
  const double value = column.values[row];
  const double error = column.errors.empty() || std::isnan(value) ? 0 : column.errors[row];
  if (!(error > 0)) return column.is_share ? report::percent(value) : figure(value, value == std::round(value) ? 3 : 4);
  // The value is shown down to the error's first digit.
  const double scale = column.is_share ? 100 : 1;
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(scale * error * 1.05))));
  if (decimals > 6 || std::abs(value) >= 1e7)
    return fmt::format("{:.3g}±{:.1g}", scale * value, scale * error) + (column.is_share ? "%" : "");
  return fmt::format("{:.{}f}±{:.{}f}{}", scale * value, decimals, scale * error, decimals, column.is_share ? "%" : "");
}

std::string table_lines(const StudyTable& table) {
  std::vector<std::vector<std::string>> rows{{table.heading}};
  for (const std::string& label : table.labels) rows.push_back({label});
  for (const StudyColumn& column : table.columns) {
    rows.front().push_back(column.name);
    for (std::size_t row = 0; row < table.labels.size(); ++row) rows[row + 1].push_back(cell(column, row));
  }
  return "\n" + table.title + "\n" + report::columns(rows);
}

}  // namespace

std::string text(const Study& study) {
  std::string lines = labelled("Setting", study.setting);
  lines += labelled("Runs", fmt::format("{}, from seed {}; ± is one Monte Carlo standard error",
                                        figure(static_cast<double>(study.runs), 2), study.seed));
  for (const StudyTable& table : study.tables) lines += table_lines(table);
  lines += "\n";
  for (const StudyVerdict& verdict : study.verdicts)
    lines += labelled(verdict.holds ? "holds" : "FAILS", verdict.claim + ": " + verdict.evidence);
  return lines + report::warning_lines(study.warnings);
}

}  // namespace levykit
