#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "levykit/report/pac.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::percent;

constexpr std::size_t most_weights_drawn = 10;

std::string count(std::int64_t number) { return figure(static_cast<double>(number)); }

Figure weight_figure(const Predictor& predictor) {
  std::vector<std::pair<std::string, double>> bars;
  for (std::size_t j = 0; j < predictor.weights.size(); ++j)
    bars.emplace_back(predictor.features[j], predictor.weights[j]);
  std::ranges::stable_sort(bars, std::greater{}, [](const auto& bar) { return std::abs(bar.second); });
  const bool is_cut = bars.size() > most_weights_drawn;
  if (is_cut) bars.resize(most_weights_drawn);
  return report::bar_figure("weights", is_cut ? "The largest weights" : "Weights",
                            "weight in predicting " + predictor.target, bars);
}

Figure risk_figure(const Predictor& predictor, const std::string& unit) {
  std::vector<std::pair<std::string, double>> bars{{"Training", predictor.training_risk},
                                                   {"Later, no hedge", predictor.baseline_risk},
                                                   {"Later, hedged", predictor.unclipped_risk}};
  if (predictor.clip) bars.emplace_back("Later, clipped", predictor.empirical_risk);
  bars.emplace_back(predictor.certified ? "Certified bound" : "Bound, not certified", predictor.risk_bound);
  return report::bar_figure("risk", "Risk", "mean loss per step, in " + unit, bars);
}

}  // namespace

Page page(const Bound& bound) {
  const bool of_levels = bound.kind == SampleKind::levels;
  const std::string confidence = percent(1 - bound.delta, 10);
  const BoundTerms& terms = bound.terms;
  Page page{.title = "How far a sample's loss can mislead", .subtitle = bound.model, .warnings = bound.warnings};
  page.answer = of_levels
                    ? fmt::format(
                          "With probability at least {}, every {}-Lipschitz loss has a mean over these {} levels "
                          "within {} of its "
                          "expectation at time {}.",
                          confidence, figure(bound.lipschitz, 4), count(bound.n), figure(bound.value, 4),
                          figure(bound.at.value_or(0), 4))
                    : fmt::format(
                          "With probability at least {}, the risk exceeds the empirical risk on {} increments by no "
                          "more than {}, "
                          "for all weights of norm up to {}.",
                          confidence, count(bound.n), figure(bound.value, 4), figure(bound.norm_bound.value_or(0), 4));
  page.headlines = {{"Bound", figure(bound.value, 4), "in units of the loss"},
                    {"Holds with probability", confidence, "or more"},
                    {"Sample", count(bound.n), name_of(bound.kind)}};
  if (bound.sample_size)
    page.headlines.push_back(
        {"Increments needed", count(*bound.sample_size), "for a bound of " + figure(bound.gap.value_or(0))});
  page.sections = {
      {.title = "What it is made of",
       .text = "The bound adds the gap to be expected, the shift from setting the largest jumps aside, and how far the "
               "gap can rise by chance.",
       .figures = {report::bar_figure(
           "terms", "The bound and its terms", "in units of the loss",
           {{"Mean", terms.mean}, {"Shift", terms.shift}, {"Deviation", terms.deviation}, {"Bound", bound.value}})}},
      {.title = "In full", .tables = {report::facts_of(text(bound))}}};
  return page;
}

Page page(const Predictor& predictor) {
  const std::string unit = std::string(predictor.loss.knee ? "squared " : "") +
                           (predictor.input.kind == Kind::prices ? "log returns" : "units of " + predictor.target);
  const std::string confidence = percent(1 - predictor.delta, 10);
  const std::string risk =
      predictor.clip ? "expected loss (clipped at " + figure(*predictor.clip) + ")" : "expected loss";
  const auto& features = predictor.features;
  Page page{.title = "Predicting " + predictor.target,
            .subtitle = report::extent_of(predictor.input),
            .warnings = predictor.warnings};
  page.answer = fmt::format(
      "The best linear predictor from {} has a mean {} loss of {} on the last {} steps, against {} with no hedge. ",
      features.size() > 3 ? fmt::format("{} features", features.size()) : fmt::format("{}", fmt::join(features, ", ")),
      name_of(predictor.loss.loss), figure(predictor.unclipped_risk), count(predictor.certifying_rows),
      figure(predictor.baseline_risk));
  page.answer +=
      predictor.certified
          ? fmt::format("With probability {}, its {} is at most {}.", confidence, risk, figure(predictor.risk_bound))
          : fmt::format(
                "The data contradict what the certificate assumes, so the bound of {} on its {} is not certified.",
                figure(predictor.risk_bound), risk);
  page.headlines = {{predictor.certified ? "Certified risk" : "Bound, not certified", figure(predictor.risk_bound),
                     "with probability " + confidence},
                    {"Risk on later steps", figure(predictor.unclipped_risk), "in " + unit},
                    {"With no hedge", figure(predictor.baseline_risk), "on the same steps"}};
  PageTable weights{.heading = {"Feature", "Weight"}};
  for (std::size_t j = 0; j < features.size(); ++j)
    weights.rows.push_back({features[j], figure(predictor.weights[j], 5)});
  page.sections = {{.title = "The predictor", .figures = {risk_figure(predictor, unit)}, .tables = {weights}},
                   {.title = "In full", .tables = {report::facts_of(text(predictor))}},
                   report::audit_section(predictor.input)};
  if (features.size() > 1) page.sections[0].figures.push_back(weight_figure(predictor));
  return page;
}

}  // namespace levykit
