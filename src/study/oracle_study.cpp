#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "numerics/parallel.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

constexpr std::size_t penalty_count = 3;
constexpr std::size_t penalty_b = 1;

/// One penalty at one time.
struct Outcome {
  Measured risk;
  Measured dimension;
  double infimum = 0;  ///< Of squared bias + expected penalty, the right side of (4.5).
};

std::vector<Outcome> simulate(const JumpExperiment& experiment, const Losses& loss_of,
                              std::span<const ModelRisk> models, std::span<const ProjectionOptions> rules,
                              const StudyRuns& options, std::size_t part, double jumps) {
  const auto runs = static_cast<std::size_t>(options.runs);
  const std::size_t chunk = numerics::chunk_count(runs, 64);
  std::vector<std::vector<double>> losses(rules.size(), std::vector<double>(runs));
  std::vector<std::vector<double>> dimensions = losses;
  std::vector<std::vector<double>> penalties(numerics::chunk_count(runs, chunk),
                                             std::vector<double>(rules.size() * models.size()));
  const auto run_chunk = [&](std::size_t index, std::size_t begin, std::size_t end) {
    for (std::size_t run = begin; run < end; ++run) {
      const JumpSample sample = experiment.draw({options.seed, stream_of(part, run)}, jumps);
      for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        const Projection estimate = project(sample, experiment.window(), rules[rule]);
        losses[rule][run] = loss_of(estimate);
        dimensions[rule][run] = static_cast<double>(estimate.coefficients.size());
        for (std::size_t m = 0; m < models.size(); ++m)
          penalties[index][rule * models.size() + m] += estimate.models.at(m).penalty / runs;
      }
    }
  };
  numerics::parallel_chunks(runs, chunk, run_chunk, fmt::format("simulating {} jumps", jumps));

  std::vector<Outcome> outcomes;
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    Outcome& outcome = outcomes.emplace_back(mean_of(losses[rule]), mean_of(dimensions[rule]), Model::unbounded);
    for (std::size_t m = 0; m < models.size(); ++m) {
      double total = models[m].squared_bias;
      for (const auto& sums : penalties) total += sums[rule * models.size() + m];
      outcome.infimum = std::min(outcome.infimum, total);
    }
  }
  return outcomes;
}

/// The theorem's constants have no usable values. What can be seen is that a ratio does not grow with the time.
StudyVerdict stays_bounded(std::string claim, const StudyCurve& ratios) {
  const auto [least, most] = std::ranges::minmax(ratios.y);
  const std::string range = fmt::format("the ratio is from {:.2f} to {:.2f}", least, most);
  if (ratios.x.size() < 2) return {std::move(claim), std::isfinite(most), range};
  const Measured slope = log_slope(ratios);
  return {std::move(claim), slope.value <= 0.1 + 3 * slope.error,
          fmt::format("{}, and moves like T^{:.2f}", range, slope.value)};
}

}  // namespace

Study study_oracle(const std::optional<Model>& given, const OracleStudyOptions& options) {
  Study study = start("oracle", options.runs);
  const Model model = given.value_or(usual_model());
  check_increasing("`--jumps`", options.jumps);
  check_increasing("`--c`", options.c);
  ProjectionOptions collection = options.basis.projection();
  collection.max_cells = options.max_cells;
  std::vector<ProjectionOptions> rules(penalty_count + options.c.size(), collection);
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    rules[rule].penalty = rule < penalty_count ? static_cast<Penalty>(rule) : Penalty::b;
    if (rule >= penalty_count) rules[rule].c = options.c[rule - penalty_count];
    check_options(rules[rule]);
  }
  const JumpExperiment experiment(model, options.basis.window);
  experiment.require_affordable(options.jumps.back(), 1.0 * study.runs * rules.size());
  const projection::KnownDensity density(model, experiment.window(), collection);
  const Losses loss_of(density, density.risks(1));
  study.setting = fmt::format("{}; selection among {} models", experiment.setting(), density.risks(1).size());

  StudyTable by_penalty{
      .title = "The selected model's risk over the oracle's, at c = 2; d is the dimension",
      .heading = "jumps",
      .columns = {{"oracle's risk"}, {"oracle's d"}, {"penalty a"}, {"penalty b"}, {"penalty c"}, {"mean d for b"}}};
  StudyTable by_constant{.title = "The same ratio for penalty b, by its constant c", .heading = "c"};
  StudyFigure over_time{
      "Risk over the oracle's", "expected jumps", "ratio", true, false, {{"penalty a"}, {"penalty b"}, {"penalty c"}}};
  StudyFigure over_constant{"Risk over the oracle's, for penalty b", "c", "ratio"};
  std::array<StudyCurve, penalty_count> over_infimum;
  for (const double jumps : options.jumps) {
    const std::vector<ModelRisk> models = density.risks(jumps / experiment.rate());
    const ModelRisk oracle = std::ranges::min(models, {}, &ModelRisk::risk);
    const std::vector<Outcome> outcomes =
        simulate(experiment, loss_of, models, rules, options.runs, by_penalty.labels.size(), jumps);
    const auto ratio = [&](std::size_t rule) { return outcomes[rule].risk.over(oracle.risk); };
    add_row(by_penalty, fmt::format("{}", jumps),
            {oracle.risk, 1.0 * oracle.dimension, ratio(0), ratio(1), ratio(2), outcomes[penalty_b].dimension});
    for (std::size_t rule = 0; rule < penalty_count; ++rule) {
      add_point(over_time.curves[rule], jumps, ratio(rule));
      add_point(over_infimum[rule], jumps, outcomes[rule].risk.over(outcomes[rule].infimum));
    }
    StudyCurve& curve = over_constant.curves.emplace_back(fmt::format("{} jumps", jumps));
    for (std::size_t rule = penalty_count; rule < rules.size(); ++rule) add_point(curve, rules[rule].c, ratio(rule));
    by_constant.columns.push_back({curve.label, curve.y, curve.errors});
  }
  for (const double c : options.c) by_constant.labels.push_back(fmt::format("{}", c));

  for (std::size_t rule = 0; rule < penalty_count; ++rule)
    study.verdicts.push_back(
        stays_bounded(fmt::format("Theorem 4.1({}) keeps the risk within a constant of the least bias plus penalty",
                                  name_of(*rules[rule].penalty)),
                      over_infimum[rule]));
  study.verdicts.push_back(
      stays_bounded("Corollary 4.3 keeps it within a constant of the oracle's", over_time.curves[penalty_b]));
  const StudyCurve& last = over_infimum[penalty_b];
  study.verdicts.push_back(
      {"Remarks 4.2 and 7.5 bring Theorem 4.1's constant near 1 at c = 2, here with no term C'/T",
       last.y.back() <= 1.25 + 3 * last.errors.back(),
       fmt::format("the ratio is {:.2f} at the longest time, and {:.2f} against the oracle, where they give 2",
                   last.y.back(), over_time.curves[penalty_b].y.back())});
  study.tables = {std::move(by_penalty), std::move(by_constant)};
  study.figures = {std::move(over_time), std::move(over_constant)};
  return study;
}

}  // namespace levykit
