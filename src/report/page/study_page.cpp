#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "levykit/study/study.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;

PageTable table_of(const StudyTable& study) {
  PageTable table{.title = study.title, .heading = {study.heading}};
  for (const StudyColumn& column : study.columns) table.heading.push_back(column.name);
  for (std::size_t i = 0; i < study.labels.size(); ++i) {
    std::vector<std::string>& row = table.rows.emplace_back(std::vector{study.labels[i]});
    for (const StudyColumn& column : study.columns) {
      const auto shown = column.is_share ? report::percent : figure;
      const double value = column.values.at(i);
      const bool has_error = i < column.errors.size() && column.errors[i] > 0;
      row.push_back(std::isnan(value) ? "" : shown(value, 3) + (has_error ? " ± " + shown(column.errors[i], 2) : ""));
    }
  }
  return table;
}

Figure figure_of(const StudyFigure& study, std::size_t index) {
  const auto scale = [](bool is_log) { return is_log ? Axis::Scale::log : Axis::Scale::linear; };
  Figure drawn{
      std::to_string(index + 1), study.title, {study.x_label, scale(study.log_x)}, {study.y_label, scale(study.log_y)}};
  std::vector<double> across;
  std::vector<double> up;
  for (std::size_t k = 0; k < study.curves.size(); ++k) {
    const StudyCurve& curve = study.curves[k];
    const char* colour = report::colour::series.at(k % report::colour::series.size());
    across.insert(across.end(), curve.x.begin(), curve.x.end());
    up.insert(up.end(), curve.y.begin(), curve.y.end());
    if (!curve.errors.empty()) {
      Curve band{"", Curve::Style::band, colour, curve.x};
      for (std::size_t i = 0; i < curve.y.size(); ++i) {
        band.y.push_back(curve.y[i] - 2 * curve.errors.at(i));
        band.upper.push_back(curve.y[i] + 2 * curve.errors[i]);
      }
      drawn.curves.push_back(std::move(band));
      if (curve.x.size() <= 20) drawn.curves.push_back({"", Curve::Style::points, colour, curve.x, curve.y});
    }
    drawn.curves.push_back(
        {curve.label, curve.errors.empty() ? Curve::Style::dashed : Curve::Style::line, colour, curve.x, curve.y});
  }
  drawn.x.limits = report::limits_of(across, drawn.x.scale, 0.02);
  drawn.y.limits = report::limits_of(up, drawn.y.scale, 0.08);
  return drawn;
}

}  // namespace

Page page(const Study& study) {
  const auto held = std::ranges::count_if(study.verdicts, &StudyVerdict::holds);
  Page page{
      .title = "Study: " + study.name,
      .subtitle = fmt::format("{} simulated samples, seed {}", figure(static_cast<double>(study.runs)), study.seed),
      .answer = report::capitalized(study.setting) + (study.setting.ends_with('.') ? "" : "."),
      .warnings = study.warnings};
  if (!study.verdicts.empty())
    page.answer += fmt::format(" The simulation bears out {} of the {} claims tested.", held, study.verdicts.size());
  PageTable verdicts{.heading = {"Claim", "Verdict", "Evidence"}};
  for (const StudyVerdict& verdict : study.verdicts)
    verdicts.rows.push_back({verdict.claim, verdict.holds ? "holds" : "FAILS", verdict.evidence});
  page.sections.push_back({.title = "Claims", .tables = {verdicts}});
  Section measured{.title = "Measurements",
                   .text =
                       "A figure after ± is one Monte Carlo standard error, and a band spans two on each side. Dashed "
                       "curves are exact."};
  for (const StudyFigure& one : study.figures) measured.figures.push_back(figure_of(one, measured.figures.size()));
  for (const StudyTable& one : study.tables) measured.tables.push_back(table_of(one));
  page.sections.push_back(std::move(measured));
  return page;
}

}  // namespace levykit
