#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "numerics/parallel.hpp"
#include "numerics/special.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

/// What the runs show of one model.
struct Outcome {
  Measured variance;
  double largest_offset = 0;  ///< Of a coefficient's mean from the true one, in Monte Carlo errors.
  Projection mean;
};

Outcome simulate(const JumpExperiment& experiment, const Projection& truth, const ProjectionOptions& model,
                 const RiskStudyOptions& options) {
  const auto runs = static_cast<std::size_t>(options.runs.runs);
  const std::size_t chunk = numerics::chunk_count(runs, 64);
  const std::size_t size = truth.coefficients.size();
  std::vector<double> distances(runs);
  // For each chunk of runs, the sums of the coefficients' errors and of their squares.
  std::vector<std::vector<std::array<double, 2>>> sums(numerics::chunk_count(runs, chunk));
  const auto run_chunk = [&](std::size_t index, std::size_t begin, std::size_t end) {
    sums[index].resize(size);
    for (std::size_t run = begin; run < end; ++run) {
      const JumpSample sample = experiment.draw({options.runs.seed, stream_of(truth.cells, run)}, options.jumps);
      const Projection estimate = project(sample, experiment.window(), model);
      distances[run] = squared_distance(estimate, truth);
      for (std::size_t i = 0; i < size; ++i) {
        const double error = estimate.coefficients[i] - truth.coefficients[i];
        sums[index][i] = {sums[index][i][0] + error, sums[index][i][1] + error * error};
      }
    }
  };
  numerics::parallel_chunks(runs, chunk, run_chunk, fmt::format("simulating {} cells", truth.cells));

  Outcome outcome{.variance = mean_of(distances), .mean = truth};
  for (std::size_t i = 0; i < size; ++i) {
    double sum = 0;
    double squares = 0;
    for (const auto& part : sums) sum += part[i][0], squares += part[i][1];
    outcome.mean.coefficients[i] += sum / runs;
    // A cell that no jump reached has the same error in every run, and says nothing.
    const double spread = squares - sum * sum / runs;
    if (spread > 1e-6 * squares)
      outcome.largest_offset = std::max(outcome.largest_offset, std::abs(sum) / std::sqrt(spread));
  }
  return outcome;
}

StudyFigure density_figure(const Model& model, const Projection& truth, const Projection& mean) {
  std::vector<double> sizes;
  for (const auto& axis : truth.basis.axes)
    for (int i = 0; i < 120; ++i) sizes.push_back(axis.window.sign * axis.magnitude((i + 0.5) / 120));
  std::ranges::sort(sizes);
  std::vector<double> densities;
  for (const double size : sizes) densities.push_back(model.density(size));
  const bool logs = truth.partition == Partition::log && sizes.front() > 0;
  return {fmt::format("The mean estimate on {} cells", truth.cells),
          "jump size",
          "Lévy density",
          logs,
          logs,
          {{"true density", sizes, densities},
           {"its projection", sizes, truth.raw_density(sizes)},
           {"mean estimate", sizes, mean.raw_density(sizes)}}};
}

}  // namespace

Study study_risk(const std::optional<Model>& given, const RiskStudyOptions& options) {
  Study study = start("risk", options.runs);
  const Model model = given.value_or(usual_model());
  check_increasing("`--cells`", std::vector<double>(options.cells.begin(), options.cells.end()));
  const JumpExperiment experiment(model, options.basis.window);
  experiment.require_affordable(options.jumps, 1.0 * study.runs * options.cells.size());
  const projection::KnownDensity density(model, experiment.window(), fixed_model(options.basis, 1));
  const double duration = options.jumps / experiment.rate();

  StudyTable table{.title = "Squared errors in the reference measure's norm; offsets are in Monte Carlo errors",
                   .heading = "cells",
                   .columns = {{"squared bias"},
                               {"variance"},
                               {"(2.15)"},
                               {"risk (2.14)"},
                               {"simulated"},
                               {"offset"},
                               {"worst coefficient"}}};
  StudyFigure risks{
      "Risk by model", "cells", "risk", true, true, {{"variance (2.13)"}, {"risk (2.14)"}, {"simulated"}}};
  double risk_offset = 0;
  double coefficient_offset = 0;
  double coefficients = 0;
  double bound_used = 0;
  for (const int cells : options.cells) {
    const ProjectionOptions fixed = fixed_model(options.basis, cells);
    const Projection truth = density.projection(cells, fixed.degree.value_or(0));
    const ModelRisk exact = density.risk(truth.models.front(), duration);
    const Outcome outcome = simulate(experiment, truth, fixed, options);
    const Measured simulated(exact.squared_bias + outcome.variance.value, outcome.variance.error);
    const double offset = (simulated.value - exact.risk) / simulated.error;
    add_row(table, std::to_string(cells),
            {exact.squared_bias, exact.variance, exact.variance_bound, exact.risk, simulated,
             std::round(100 * offset) / 100, std::round(100 * outcome.largest_offset) / 100});
    add_point(risks.curves[0], cells, exact.variance);
    add_point(risks.curves[1], cells, exact.risk);
    add_point(risks.curves[2], cells, simulated);
    risk_offset = std::max(risk_offset, std::abs(offset));
    coefficient_offset = std::max(coefficient_offset, outcome.largest_offset);
    coefficients += exact.dimension;
    bound_used = std::max(bound_used, exact.variance / exact.variance_bound);
    if (cells != options.cells[(options.cells.size() - 1) / 2]) continue;
    study.figures.push_back(density_figure(model, truth, outcome.mean));
    study.setting = fmt::format("{}; a time of {:.4g}; {} basis of degree {} on {} cells, reference measure {}",
                                experiment.setting(), duration, name_of(truth.basis_kind), truth.degree,
                                name_of(truth.partition), truth.reference);
  }
  study.tables.push_back(std::move(table));
  study.figures.push_back(std::move(risks));

  // The largest of many offsets is held to the limit that is as rarely passed as three errors are by one.
  const double limit = -numerics::student_quantile(study.runs - 1.0, numerics::normal_cdf(-3) / coefficients);
  study.verdicts = {{"The estimate is unbiased for the projection (Proposition 2.2)", coefficient_offset <= limit,
                     fmt::format("the worst of {} coefficients is {:.2f} errors off, where chance allows {:.2f}",
                                 coefficients, coefficient_offset, limit)},
                    {"Its risk is (2.14)", risk_offset <= 3,
                     fmt::format("at worst {:.2f} errors off, where 3 are allowed", risk_offset)},
                    {"Its variance is within (2.15)", bound_used <= 1 + 1e-9,
                     fmt::format("at most {:.3g} of that bound", bound_used)}};
  return study;
}

}  // namespace levykit
