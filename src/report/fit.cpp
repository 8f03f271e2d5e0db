#include "levykit/report/fit.hpp"

#include <fmt/core.h>

#include "levykit/report/audit.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;
using Rows = std::vector<std::vector<std::string>>;

std::string parameter_table(const Fit& fit) {
  Rows rows{{"Parameter", "Value", "Standard error", "95% interval"}};
  for (const auto& [name, value, error, lower, upper] : fit.parameters) {
    const bool has_error = !std::isnan(error);
    rows.push_back({name, figure(value, 4), has_error ? figure(error, 2) : "-",
                    has_error ? report::range({value, lower, upper}) : "-"});
  }
  return report::columns(rows);
}

std::string band_verdict(const FamilyFit& fit) {
  if (!fit.inside_band) return "-";
  return *fit.inside_band ? "yes"
                          : fmt::format("no, at {:.0f}% of sizes only", std::floor(100 * fit.band_share.value_or(0)));
}

std::string ranking_table(const Fit& fit) {
  Rows rows{{"Family", "Log-likelihood", "AIC over best", "BIC over best", "Inside the band", ""}};
  double least_aic = fit.aic;
  for (const FamilyFit& family : fit.ranking) least_aic = std::min(least_aic, family.aic);
  for (const FamilyFit& family : fit.ranking)
    rows.push_back({family.family, fmt::format("{:.1f}", family.log_likelihood),
                    fmt::format("{:.1f}", family.aic - least_aic), fmt::format("{:.1f}", family.bic - fit.bic),
                    band_verdict(family),
                    !family.converged    ? "not converged"
                    : !family.identified ? "not identified"
                                         : ""});
  return report::columns(rows);
}

}  // namespace

std::string text(const Fit& fit) {
  const std::string data = fit.above ? fmt::format("{} events above {}", fit.count, figure(*fit.above))
                                     : fmt::format("{} increments", fit.count);
  const std::string fitted =
      fmt::format("{}{}, by {} from {}; rates are per {}", fit.family, fit.ranking.size() > 1 ? " (best by BIC)" : "",
                  fit.method == FitMethod::likelihood ? "maximum likelihood" : "least squares", data,
                  fit.input.axis == TimeAxis::timestamps ? "year" : "unit of time");
  std::string out =
      audit_lines(fit.input) + labelled("Fitted", fitted) +
      labelled("Likelihood", fmt::format("log {:.1f}, AIC {:.1f}, BIC {:.1f}", fit.log_likelihood, fit.aic, fit.bic));
  if (fit.ranking.size() == 1 && fit.inside_band) out += labelled("Inside band", band_verdict(fit));
  out += "\n" + parameter_table(fit);
  if (fit.ranking.size() > 1) out += "\n" + ranking_table(fit);
  return out + report::warning_lines(fit.warnings);
}

}  // namespace levykit
