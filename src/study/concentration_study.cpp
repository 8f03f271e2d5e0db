#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "levykit/bounds/poisson.hpp"
#include "levykit/projection/confidence_ball.hpp"
#include "numerics/parallel.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {

Study study_concentration(const std::optional<Model>& given, const ConcentrationStudyOptions& options) {
  using namespace study;
  Study study = start("concentration", options.runs);
  const Model model = given.value_or(usual_model());
  check_increasing("`--u`", options.u);
  require(options.u.back() <= 100, "`--u` is {}; the most is 100", options.u.back());
  const JumpExperiment experiment(model, options.basis.window);
  experiment.require_affordable(options.jumps, 1.0 * study.runs);
  const ProjectionOptions fixed = fixed_model(options.basis, options.cells);
  const projection::KnownDensity density(model, experiment.window(), fixed);
  const Projection truth = density.projection(options.cells, fixed.degree.value_or(0));
  const ModelScore& score = truth.models.front();
  const double duration = options.jumps / experiment.rate();
  study.setting = fmt::format("{}; a time of {:.4g}; f(x) = |x| on the window; a model of dimension {}",
                              experiment.setting(), duration, score.dimension);

  double mean = 0;
  double variance = 0;
  double sup = 0;
  for (const SideWindow& side : experiment.window()) {
    mean += duration * model.moment(projection::side_of(side), 1, side.near, side.far);
    variance += duration * model.moment(projection::side_of(side), 2, side.near, side.far);
    sup = std::max(sup, side.far);
  }
  const double direction_variance = std::min(density.largest(), std::sqrt(density.squared_norm() * score.sup));

  // For each u and inequality, each run's deviation over its bound: above 1, the inequality has failed.
  const std::array<std::string, 4> names{"(7.3)", "(7.4)", "(7.7)", "the ball"};
  const auto runs = static_cast<std::size_t>(study.runs);
  std::vector<std::vector<double>> used(options.u.size() * names.size(), std::vector<double>(runs));
  const auto run = [&](std::size_t i) {
    const JumpSample sample = experiment.draw({options.runs.seed, i}, options.jumps);
    double sum = 0;
    for (const double size : sample.sizes) sum += std::abs(size);
    const Projection estimate = project(sample, experiment.window(), fixed);
    const double distance = std::sqrt(squared_distance(estimate, truth));
    for (std::size_t k = 0; k < options.u.size(); ++k) {
      const double u = options.u[k];
      const auto shares = std::span(used).subspan(k * names.size());
      shares[0][i] = (sum - mean) / poisson_deviation(std::sqrt(variance), sup, u);
      shares[1][i] = (mean - sum) / (poisson_mean_bound(sum, sup, u) - sum);
      shares[2][i] = distance / projection_deviation(score.variance, direction_variance, score.sup, duration, u);
      shares[3][i] = distance / confidence_ball(estimate, std::exp(-u)).value().radius;
    }
  };
  numerics::parallel_for(runs, run, "simulating");

  StudyTable failures{.title = "How often each fails", .heading = "u", .columns = {share_column("allowed")}};
  StudyTable reach{.title = "How much of each bound is used, at the quantile where it could just fail", .heading = "u"};
  StudyFigure figure{"Failure rates", "u", "share of runs", false, false, {{"allowed"}}};
  for (const double u : options.u) {
    add_row(failures, fmt::format("{}", u), {std::exp(-u)});
    add_point(figure.curves.front(), u, std::exp(-u));
  }
  reach.labels = failures.labels;
  for (std::size_t j = 0; j < names.size(); ++j) {
    StudyCurve rates{names[j]};
    StudyCurve quantiles;
    bool holds = true;
    double worst = 0;
    for (std::size_t k = 0; k < options.u.size(); ++k) {
      const double allowed = std::exp(-options.u[k]);
      add_point(rates, options.u[k], share_above(used[k * names.size() + j], 1));
      add_point(quantiles, options.u[k], quantile_of(used[k * names.size() + j], 1 - allowed));
      holds = holds && is_within_chance(rates.y.back(), allowed, runs);
      worst = std::max(worst, rates.y.back() / allowed);
    }
    failures.columns.push_back({names[j], rates.y, rates.errors, true});
    reach.columns.push_back({names[j], quantiles.y, quantiles.errors});
    figure.curves.push_back(std::move(rates));
    study.verdicts.push_back({(j == 3 ? "The confidence ball" : names[j]) + " fails with probability at most exp(-u)",
                              holds, fmt::format("at worst {:.2f} times that often", worst)});
  }
  study.tables = {std::move(failures), std::move(reach)};
  study.figures.push_back(std::move(figure));
  return study;
}

}  // namespace levykit
