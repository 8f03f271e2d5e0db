#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "numerics/parallel.hpp"
#include "numerics/special.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

/// Sums over each run's increments.
struct Sums {
  std::vector<double> beyond;       ///< The count beyond the window's near end, on its sides.
  std::vector<double> inside;       ///< The count in the window.
  std::vector<double> squares;      ///< Of x², capped at the square of the far end.
  std::vector<double> thresholded;  ///< The same over increments above the threshold.
};

Sums simulate(const Model& model, const SideWindow& window, double duration, int steps, const StudyRuns& options) {
  const IncrementSampler sampler(model, duration / steps);
  // Remark 6.4 needs a threshold that falls to 0, but more slowly than the largest Brownian increment.
  const double threshold = model.sigma() * std::sqrt(duration / steps) * std::pow(2 * std::log(steps), 0.55);
  const std::vector<double> zeros(options.runs);
  Sums sums{zeros, zeros, zeros, zeros};
  const auto run = [&](std::size_t i) {
    std::vector<double> moves(steps);
    sampler.fill({options.seed, stream_of(steps, i)}, moves);
    std::array<double, 4> sum{};
    for (const double move : moves) {
      const double square = std::min(move * move, window.far * window.far);
      sum[0] += window.sign * move >= window.near;
      sum[1] += std::abs(2 * window.sign * move - window.near - window.far) <= window.far - window.near;
      sum[2] += square;
      sum[3] += std::abs(move) > threshold ? square : 0;
    }
    std::tie(sums.beyond[i], sums.inside[i], sums.squares[i], sums.thresholded[i]) = std::tuple_cat(sum);
  };
  numerics::parallel_for(zeros.size(), run, fmt::format("simulating {} steps", steps));
  return sums;
}

/// The largest distance between the counts' distribution function and Poisson's, with the error at the median.
Measured distance_to_poisson(std::vector<double> counts, double mean) {
  std::ranges::sort(counts);
  double distance = 0;
  for (int count = std::max(0, static_cast<int>(counts.front()) - 1); count <= counts.back(); ++count) {
    const double share = 1.0 * (std::ranges::upper_bound(counts, count) - counts.begin()) / counts.size();
    distance = std::max(distance, std::abs(share - numerics::gamma_survival(count + 1, mean)));
  }
  return {distance, 0.5 / std::sqrt(counts.size())};
}

/// A limit is borne out if the last gap is lost in the noise, or is under a quarter of the widest.
StudyVerdict approaches(std::string claim, const StudyColumn& column, double limit) {
  double widest = 0;
  for (const double value : column.values) widest = std::max(widest, std::abs(value - limit));
  return {std::move(claim), std::abs(column.values.back() - limit) <= 3 * column.errors.back() + widest / 4,
          fmt::format("\"{}\" goes from {:.3f} to {:.3f}, and its limit is {:.4g}", column.name, column.values.front(),
                      column.values.back(), limit)};
}

}  // namespace

Study study_discrete(const std::optional<Model>& given, const DiscreteStudyOptions& options) {
  Study study = start("discrete", options.runs);
  const Model model = given.value_or(Model("merton", {{"rate", 2}, {"mean", 0}, {"sd", 1}, {"sigma", 0.5}}));
  check_increasing("`--steps`", std::vector<double>(options.steps.begin(), options.steps.end()));
  require(options.steps.size() > 1 && options.steps.back() <= 50'000'000, "give at least two `--steps`, up to 5e7");
  const JumpExperiment experiment(model, options.window);
  const SideWindow window = experiment.window().front();
  require(window.near > 0, "Proposition 6.2 needs a `--window` on one side of 0 that does not reach it");
  for (const Model::Atom& atom : model.atoms())
    require(atom.size != window.sign * window.near && atom.size != window.sign * window.far,
            "an end of `--window` is the listed size {}, where Proposition 6.2 does not apply; move it", atom.size);
  require(options.jumps > 0 && options.jumps <= 1e6, "`--jumps` is {}; it must be above 0 and at most 1e6",
          options.jumps);
  require_affordable(1.0 * options.steps.back() * study.runs);
  const double duration = options.jumps / experiment.rate();
  const double tail = duration * model.tail_mass(projection::side_of(window), window.near);
  const double squares =
      duration * (model.moment(2, 0, window.far) + window.far * window.far * model.moment(0, window.far));
  study.setting = fmt::format("{}; a time of {:.4g}", experiment.setting(), duration);

  StudyTable counts{
      .title = "Counts of increments over those of jumps: beyond the window's near end, and in the window",
      .heading = "steps",
      .columns = {{"step"}, {"tail"}, {"mean"}, {"variance"}, {"distance to Poisson"}}};
  StudyTable sums{.title = "The sum of squared increments, capped at the far end, over that of squared jumps",
                  .heading = "steps",
                  .columns = {{"every increment"}, {"above the threshold"}}};
  std::vector<double> lengths;
  for (const int steps : options.steps) {
    const Sums drawn = simulate(model, window, duration, steps, options.runs);
    add_row(counts, std::to_string(steps),
            {lengths.emplace_back(duration / steps), mean_of(drawn.beyond).over(tail),
             mean_of(drawn.inside).over(options.jumps), variance_of(drawn.inside).over(options.jumps),
             distance_to_poisson(drawn.inside, options.jumps)});
    add_row(sums, std::to_string(steps),
            {mean_of(drawn.squares).over(squares), mean_of(drawn.thresholded).over(squares)});
  }

  study.verdicts = {approaches("The tail of an increment gives the Lévy tail (Theorem 6.1)", counts.columns[1], 1),
                    approaches("(6.2) converges in law (Proposition 6.2)", counts.columns[4], 0),
                    approaches("Its mean converges (Remark 6.3)", counts.columns[2], 1),
                    approaches("Its variance converges (Remark 6.3)", counts.columns[3], 1),
                    approaches("For x^2, which Proposition 6.2 excludes, (6.2) adds any diffusion's variance",
                               sums.columns[0], 1 + duration * model.sigma() * model.sigma() / squares),
                    approaches("The threshold takes that out (Remark 6.4)", sums.columns[1], 1)};
  StudyFigure figure{"Sums over increments as the step shrinks", "step", "over the sum over jumps", true, false};
  for (const StudyColumn* column : {&counts.columns[2], &counts.columns[3], &sums.columns[0], &sums.columns[1]})
    figure.curves.push_back({(figure.curves.size() < 2 ? "count's " : "squares, ") + column->name, lengths,
                             column->values, column->errors});
  figure.curves.push_back({"exact", lengths, std::vector<double>(lengths.size(), 1)});
  study.figures.push_back(std::move(figure));
  study.tables = {std::move(counts), std::move(sums)};
  return study;
}

}  // namespace levykit
