#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "levykit/fit/fit.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;

constexpr std::size_t most_drawn = 5;
constexpr int grid_size = 80;

/// The size beyond which a model has `rate` jumps per unit of time.
double size_at_rate(const Model& model, Side side, double rate) {
  double low = -100;
  double high = 100;
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (model.tail_mass(side, std::exp(middle)) > rate ? low : high) = middle;
  }
  return std::exp(high);
}

/// Drawn from the common jumps out to those that the data's length would show once in ten times.
std::optional<Figure> density_figure(const Fit& fit, Side side) {
  const auto has_jumps = [&](const FamilyFit& one) { return one.model.tail_mass(side, 0) > 1 / fit.duration; };
  const auto first = std::ranges::find_if(fit.ranking, has_jumps);
  if (first == fit.ranking.end()) return std::nullopt;
  const double common = std::min(0.9 * first->model.tail_mass(side, 0), static_cast<double>(fit.count) / fit.duration);
  const double high = size_at_rate(first->model, side, 0.1 / fit.duration);
  const double low = std::max({size_at_rate(first->model, side, common), fit.above.value_or(0), 1e-4 * high});
  if (!(low < high)) return std::nullopt;
  Figure drawn{"density", report::side_title("Lévy density", fit.input, side), report::size_axis(fit.input),
               report::density_axis(fit.input)};
  for (std::size_t k = std::min(fit.ranking.size(), most_drawn); k-- > 0;) {
    if (!has_jumps(fit.ranking[k])) continue;
    Curve curve{fit.ranking[k].family, k == 0 ? Curve::Style::line : Curve::Style::dashed,
                report::colour::series.at(k)};
    for (int i = 0; i <= grid_size; ++i) {
      curve.x.push_back(low * std::pow(high / low, static_cast<double>(i) / grid_size));
      curve.y.push_back(fit.ranking[k].model.density(sign_of(side) * curve.x.back()));
    }
    drawn.y.limits = report::limits_of(curve.y, Axis::Scale::log, 0.1);
    drawn.curves.insert(drawn.curves.begin(), std::move(curve));
  }
  drawn.x.limits = {low, high};
  return drawn;
}

PageTable parameter_table(const Fit& fit) {
  PageTable table{.heading = {"Parameter", "Value", "Standard error", "95% interval"}};
  for (const auto& [name, value, error, lower, upper] : fit.parameters) {
    const bool has_error = !std::isnan(error);
    table.rows.push_back({name, figure(value, 4), has_error ? figure(error, 2) : "",
                          has_error ? report::range({value, lower, upper}) : ""});
  }
  return table;
}

PageTable ranking_table(const Fit& fit) {
  PageTable table{.heading = {"Family", "Parameters", "Log-likelihood", "BIC over best", "Sizes inside the band", ""}};
  for (const FamilyFit& one : fit.ranking)
    table.rows.push_back({one.family, std::to_string(one.parameters.size()), fmt::format("{:.1f}", one.log_likelihood),
                          fmt::format("{:.1f}", one.bic - fit.bic),
                          one.band_share ? report::percent(*one.band_share) : "",
                          !one.converged    ? "not converged"
                          : !one.identified ? "not identified"
                                            : ""});
  return table;
}

std::string answer_of(const Fit& fit, const std::string& data) {
  std::string answer =
      fit.ranking.size() > 1
          ? fmt::format("Of {} families, {} fits these {} best, ahead of {} by {:.1f} in BIC.", fit.ranking.size(),
                        fit.family, data, fit.ranking[1].family, fit.ranking[1].bic - fit.bic)
          : fmt::format("The {} family was fitted to {}.", fit.family, data);
  if (fit.inside_band)
    answer += *fit.inside_band
                  ? " Its Lévy density stays inside the non-parametric 95% band."
                  : fmt::format(" Its Lévy density is inside the non-parametric 95% band at {} of the sizes.",
                                report::percent(fit.band_share.value_or(0), 2));
  return answer;
}

}  // namespace

Page page(const Fit& fit) {
  const std::string count = figure(static_cast<double>(fit.count));
  const std::string noun = fit.input.kind == Kind::events ? "events" : "increments";
  const char* method = fit.method == FitMethod::likelihood ? "maximum likelihood" : "least squares";
  Page page{.title = "A model for " + report::subject_of(fit.input),
            .subtitle = report::extent_of(fit.input),
            .answer = answer_of(fit, count + " " + noun),
            .headlines = {{"Family", fit.family, fmt::format("by {}", method)},
                          {"Log-likelihood", fmt::format("{:.1f}", fit.log_likelihood),
                           fmt::format("with {} parameters", fit.parameters.size())},
                          {report::capitalized(noun), count, fit.above ? "above " + figure(*fit.above) : "fitted"}},
            .warnings = fit.warnings};
  page.sections.push_back(
      {.title = "Parameters",
       .text = fmt::format("Rates are per {}. The JSON of this fit serves other commands as a model.",
                           report::time_unit(fit.input)),
       .tables = {parameter_table(fit)}});
  Section density{.title = "The fitted Lévy density"};
  for (const Side side : {Side::down, Side::up})
    if (auto drawn = density_figure(fit, side)) density.figures.push_back(std::move(*drawn));
  page.sections.push_back(std::move(density));
  if (fit.ranking.size() > 1)
    page.sections.push_back({.title = "Families compared",
                             .text = "Lower BIC is better, and a gap of 10 is strong evidence. The band is that of the "
                                     "non-parametric estimate.",
                             .tables = {ranking_table(fit)}});
  page.sections.push_back(report::audit_section(fit.input));
  return page;
}

}  // namespace levykit
