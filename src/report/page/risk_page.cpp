#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "levykit/report/audit.hpp"
#include "levykit/report/risk.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::percent;
namespace colour = report::colour;

constexpr std::size_t most_stretches = 1500;
constexpr std::size_t most_bars = 8;

bool is_return(const Risk& risk) { return risk.input && risk.input->kind == Kind::prices; }

std::string loss_text(const Risk& risk, double loss) { return is_return(risk) ? percent(loss) : figure(loss); }

std::string horizon_text(const Risk& risk, double horizon) {
  const bool events = risk.input && risk.input->kind == Kind::events;
  const bool in_years = events && risk.input->axis == TimeAxis::timestamps;
  return fmt::format("{:g} {}{}{}", horizon,
                     in_years ? "year"
                     : events ? "unit"
                              : "step",
                     horizon == 1 ? "" : "s", events && !in_years ? " of time" : "");
}

Headline headline_of(const Risk& risk, std::string label, const Interval& loss) {
  return {std::move(label), loss_text(risk, loss.value),
          loss.lower < loss.upper ? loss_text(risk, loss.lower) + " to " + loss_text(risk, loss.upper) : ""};
}

std::vector<Figure> measure_figures(const Risk& risk) {
  std::vector<Figure> figures;
  for (const auto& [title, member] :
       {std::pair("Value at risk", &RiskMeasure::var), {"Expected shortfall", &RiskMeasure::expected_shortfall}}) {
    std::vector<std::pair<std::string, double>> bars;
    for (const RiskMeasure& measure : risk.measures)
      if (bars.size() < most_bars && std::isfinite((measure.*member).value))
        bars.emplace_back(fmt::format("{}, {}{}", horizon_text(risk, measure.horizon), percent(measure.level, 9),
                                      risk.volatility ? fmt::format(", {}", name_of(measure.outlook)) : ""),
                          (measure.*member).value);
    if (!bars.empty())
      figures.emplace_back(report::bar_figure("measures", title, "loss", bars)).x.percent = is_return(risk);
  }
  return figures;
}

/// A long backtest is drawn by stretches: the worst loss of each, and the forecast that it met.
Figure backtest_figure(const Risk& risk, const Backtest& backtest) {
  Curve losses{"Losses", Curve::Style::line, colour::pale};
  Curve forecasts{"VaR forecast", Curve::Style::line, colour::blue};
  Curve breaches{"Breaches", Curve::Style::points, colour::red};
  const auto first = static_cast<std::size_t>(backtest.warm_up);
  const std::size_t stride = 1 + (backtest.var.size() - first) / most_stretches;
  for (std::size_t begin = first; begin < backtest.var.size(); begin += stride) {
    const auto stretch = std::span(backtest.losses).subspan(begin, std::min(stride, backtest.losses.size() - begin));
    const std::size_t i = begin + (std::max_element(stretch.begin(), stretch.end()) - stretch.begin());
    const double time = backtest.times.empty() ? static_cast<double>(i + 1) : backtest.times[i];
    losses.x.insert(losses.x.end(), 2, time);
    losses.y.insert(losses.y.end(), {*std::min_element(stretch.begin(), stretch.end()), backtest.losses[i]});
    forecasts.x.push_back(time);
    forecasts.y.push_back(backtest.var[i]);
    if (!(backtest.losses[i] > backtest.var[i])) continue;
    breaches.x.push_back(time);
    breaches.y.push_back(backtest.losses[i]);
  }
  Figure drawn{"backtest",
               "Each forecast and what followed",
               report::time_axis(*risk.input),
               {.label = "loss", .percent = is_return(risk)},
               {losses, forecasts, breaches},
               true};
  drawn.x.limits = report::limits_of(forecasts.x, Axis::Scale::linear, 0.005);
  return drawn;
}

}  // namespace

Page page(const Risk& risk) {
  const RiskMeasure& first = risk.measures.at(0);
  const std::string level = percent(first.level, 9);
  Page page{.title = "Risk in " + (risk.input ? report::subject_of(*risk.input) : "a known process"),
            .subtitle = risk.input ? report::extent_of(*risk.input) : risk.model.description(),
            .headlines = {headline_of(risk, level + " value at risk", first.var),
                          headline_of(risk, "Expected shortfall", first.expected_shortfall)},
            .warnings = risk.warnings};
  page.answer =
      fmt::format("Over {}{}, the loss stays below {} with probability {}. Where it does not, its mean is {}.",
                  horizon_text(risk, first.horizon), risk.volatility ? ", at today's volatility" : "",
                  loss_text(risk, first.var.value), level, loss_text(risk, first.expected_shortfall.value));
  if (risk.volatility)
    page.headlines.push_back({"Volatility of the next step", loss_text(risk, *risk.volatility),
                              loss_text(risk, risk.long_run_volatility.value_or(NAN)) + " in the long run"});

  const std::string summary = text(risk).substr(risk.input ? audit_lines(*risk.input).size() : 0);
  std::vector<PageTable> tables = report::tables_of(summary);
  Section backtest{.title = "Backtest"};
  if (risk.backtest && !risk.backtest->scores.empty()) {
    const BacktestScore& score = risk.backtest->scores.front();
    page.answer +=
        fmt::format(" In the backtest, {} of {} forecasts were breached, where {} should be.",
                    percent(score.breach_rate), figure(static_cast<double>(score.forecasts)), percent(1 - score.level));
    backtest.text =
        "Each forecast uses earlier steps only. A small p-value means too many or too few breaches (Kupiec), or "
        "breaches that cluster (Christoffersen).";
    backtest.figures = {backtest_figure(risk, *risk.backtest)};
    backtest.tables = {tables.back()};
    tables.pop_back();
  }
  tables.push_back(report::facts_of(summary));
  page.sections = {
      {.title = "Value at risk and expected shortfall", .figures = measure_figures(risk), .tables = tables}, backtest};
  if (risk.input) page.sections.push_back(report::audit_section(*risk.input));
  return page;
}

}  // namespace levykit
