#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/require.hpp"
#include "numerics/parallel.hpp"
#include "numerics/random.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

constexpr std::size_t densities_per_class = 3;
constexpr double tolerance = 0.1;

/// A Weierstrass density on [1, 2]: the exponential of waves whose heights fall as their frequency to the power -alpha.
/// It has smoothness alpha everywhere and no more, down to scales far below the finest cells.
Model rough_model(double alpha, std::size_t variant) {
  constexpr int points = 2048;
  numerics::RandomStream random(variant);
  TabulatedSide side{.log_densities = std::vector<double>(points + 1)};
  for (int i = 0; i <= points; ++i) side.sizes.push_back(1 + 1.0 * i / points);
  const double height = std::min(0.6, 0.4 * alpha * alpha) * (1 - 0.15 * variant);
  for (int wave = 0; wave < 14; ++wave) {
    const double frequency = std::pow(1.6, wave);
    const double phase = random.uniform();
    for (int i = 0; i <= points; ++i)
      side.log_densities[i] +=
          height * std::pow(frequency, -alpha) * std::cos(2 * std::numbers::pi * (frequency * side.sizes[i] + phase));
  }
  return Model::tabulated({}, std::move(side));
}

/// On equal cells, a density that spans many decades would take far longer to show its rate.
std::array<double, 2> narrow_window(const Model& model) {
  const auto [sign, near, far] = projection::window_for(model, {}).front();
  const double least = std::max(near, far / 10);
  return sign > 0 ? std::array{least, far} : std::array{-far, -least};
}

/// The risk at each time, over the density's squared norm, for the estimator of Corollary 5.1.
StudyCurve risk_curve(const Model& model, const JumpExperiment& experiment, int degree, const RateStudyOptions& options,
                      std::size_t part) {
  const ProjectionOptions rule{
      .degree = degree, .partition = Partition::uniform, .reference = "lebesgue", .penalty = Penalty::c};
  const projection::KnownDensity density(model, experiment.window(), rule);
  // The default collection has 1, 2, 3, 4, 6, 8, 12, ... cells, up to a limit that grows with the number of jumps.
  std::vector<ModelRisk> models;
  for (int power = 1; power <= 256; power *= 2)
    for (const int cells : {power, 3 * power / 2})
      if (cells <= 256) models.push_back(density.risk(density.projection(cells, degree).models.front(), 1));
  const Losses loss_of(density, std::move(models));
  experiment.require_affordable(options.jumps.back(), 1.0 * options.runs.runs * options.jumps.size());

  StudyCurve curve;
  std::vector<double> losses(options.runs.runs);
  for (std::size_t time = 0; time < options.jumps.size(); ++time) {
    const auto run = [&](std::size_t i) {
      const JumpSample sample =
          experiment.draw({options.runs.seed, stream_of(32 * part + time, i)}, options.jumps[time]);
      losses[i] = loss_of(project(sample, experiment.window(), rule));
    };
    numerics::parallel_for(losses.size(), run,
                           fmt::format("simulating {} jumps of density {}", options.jumps[time], part + 1));
    add_point(curve, options.jumps[time], mean_of(losses).over(density.squared_norm()));
  }
  return curve;
}

StudyCurve worst_of(std::span<const StudyCurve> curves) {
  StudyCurve worst;
  for (std::size_t i = 0; i < curves.front().x.size(); ++i) {
    const StudyCurve& curve = *std::ranges::max_element(curves, {}, [&](const StudyCurve& each) { return each.y[i]; });
    add_point(worst, curve.x[i], {curve.y[i], curve.errors[i]});
  }
  return worst;
}

/// The line of this slope through the curve's last point.
StudyCurve line_beside(const StudyCurve& curve, double slope) {
  StudyCurve line{fmt::format("slope {:.2f}", slope)};
  for (const double x : curve.x) add_point(line, x, curve.y.back() * std::pow(x / curve.x.back(), slope));
  return line;
}

}  // namespace

Study study_rate(const std::optional<Model>& given, const RateStudyOptions& options) {
  Study study = start("rate", options.runs);
  check_increasing("`--jumps`", options.jumps);
  require(options.jumps.size() > 1, "a slope needs at least two `--jumps`");
  require(given || !options.window, "`--window` needs a model");
  const std::vector<double> alphas = !options.alpha.empty() ? options.alpha
                                     : given                ? std::vector{1.0}
                                                            : std::vector{0.5, 1.0, 2.0};
  check_increasing("`--alpha`", alphas);
  require(alphas.front() >= 0.5 && alphas.back() <= 4, "`--alpha` must be from 0.5 to 4");

  StudyTable table{.title = "The slope of log risk on log T; risks are over the density's squared norm",
                   .heading = "alpha, density",
                   .columns = {{"degree"}, {"first risk"}, {"last risk"}, {"slope"}, {"-2a/(2a+1)"}}};
  StudyFigure figure{"Risk as the time grows", "expected jumps", "risk over squared norm", true, true};
  std::size_t part = 0;
  for (const double alpha : alphas) {
    const int degree = static_cast<int>(alpha);
    const double theory = -2 * alpha / (2 * alpha + 1);
    const auto add = [&](const StudyCurve& curve, const std::string& name) {
      add_row(table, fmt::format("{}, {}", alpha, name),
              {1.0 * degree,
               {curve.y.front(), curve.errors.front()},
               {curve.y.back(), curve.errors.back()},
               log_slope(curve),
               theory});
    };
    std::vector<StudyCurve> curves;
    double farthest = 0;
    for (std::size_t variant = 0; variant < (given ? 1 : densities_per_class); ++variant) {
      const Model model = given ? *given : rough_model(alpha, variant);
      const JumpExperiment experiment(model,
                                      given ? options.window.value_or(narrow_window(model)) : std::array{1.0, 2.0});
      study.setting =
          (given ? experiment.setting() : "Weierstrass densities of known smoothness alpha on [1, 2]") +
          fmt::format("; {} to {} jumps expected; equal cells, penalty c", options.jumps.front(), options.jumps.back());
      curves.push_back(risk_curve(model, experiment, degree, options, part++));
      add(curves.back(), given ? "yours" : std::to_string(variant + 1));
      farthest = std::max(farthest, std::abs(log_slope(curves.back()).value - theory));
    }
    StudyCurve worst = worst_of(curves);
    worst.label = fmt::format("alpha {}", alpha);
    const double slope = log_slope(worst).value;
    const std::string evidence = fmt::format("slope {:.3f} against {:.3f}", slope, theory);
    if (given) {
      study.verdicts.push_back(
          {fmt::format("The risk falls at least as fast as Corollary 5.1 says for alpha {}", alpha),
           slope <= theory + tolerance, evidence});
    } else {
      add(worst, "worst");
      study.verdicts.push_back(
          {fmt::format("Corollary 5.1 and (5.2) give the slope within 0.1 for alpha {}", alpha),
           std::max(farthest, std::abs(slope - theory)) <= tolerance,
           fmt::format("for the worst density, {}; each density is within {:.3f}", evidence, farthest)});
    }
    figure.curves.insert(figure.curves.end(), {worst, line_beside(worst, theory)});
  }
  study.tables.push_back(std::move(table));
  study.figures.push_back(std::move(figure));
  return study;
}

}  // namespace levykit
