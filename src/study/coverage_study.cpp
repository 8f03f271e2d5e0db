#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bounds/arguments.hpp"
#include "levykit/estimate/estimate.hpp"
#include "numerics/parallel.hpp"
#include "numerics/random.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

constexpr double level = 0.95;

/// Where the intervals are tried, and the time simulated.
struct Design {
  double smallest = 0;  ///< Exact jumps are observed above this size.
  double duration = 0;
  std::vector<double> sizes;
  std::vector<double> grid;
};

Design design_for(const Model& model, const CoverageStudyOptions& options) {
  constexpr double most_rate = 100;
  constexpr int grid_points = 25;
  require(model.largest_jump() > 0, "the process {} has no jumps", model.description());
  require(model.atoms().empty(), "listed sizes have no density to estimate; use a model that has one");
  Design design{.sizes = options.sizes};
  for (const Side side : {Side::down, Side::up})
    if (model.tail_mass(side, 0) > most_rate)
      design.smallest = std::max(design.smallest, projection::size_with_rate(model, side, most_rate / 2));
  design.duration = options.duration.value_or(400 / model.moment(0, design.smallest));
  bounds::require_positive("`--duration`", design.duration);
  for (const Side side : {Side::down, Side::up}) {
    const double rate = model.tail_mass(side, design.smallest);
    if (rate == 0) continue;
    const auto size_at = [&](double share) {
      return sign_of(side) * projection::size_with_rate(model, side, share * rate);
    };
    if (options.sizes.empty()) design.sizes.insert(design.sizes.end(), {size_at(0.5), size_at(0.1), size_at(0.02)});
    for (int i = 0; i < grid_points; ++i)
      design.grid.push_back(size_at(0.8 * std::pow(0.025, i / (grid_points - 1.0))));
  }
  for (const double size : design.sizes)
    require(std::abs(size) > design.smallest && std::isfinite(size),
            "`--sizes` has {}; each must be finite and beyond {:.3g} in size", size, design.smallest);
  std::ranges::sort(design.sizes);
  std::ranges::sort(design.grid);
  return design;
}

/// From exact jumps if `steps` is 0, else from that many increments.
std::function<Estimate(Seed)> estimator(const Model& model, const Design& design, int steps, Method method) {
  const EstimateOptions options{
      .data = {.series = {.kind = steps == 0 ? Kind::events : Kind::increments, .duration = design.duration}},
      .method = method};
  if (steps > 0)
    return [options, steps, sampler = IncrementSampler(model, design.duration / steps)](Seed seed) {
      std::vector<double> moves(steps);
      sampler.fill(seed, moves);
      return estimate({.values = moves}, options);
    };
  return [options, duration = design.duration, sampler = JumpSampler(model, design.smallest)](Seed seed) {
    const std::vector<double> sizes = sampler.sizes(seed, duration);
    require(!sizes.empty(), "a run had no jumps; raise `--duration`");
    std::vector<double> times(sizes.size());
    numerics::RandomStream(~seed.seed, seed.stream).fill_uniform(times);
    std::ranges::sort(times);
    for (double& time : times) time *= duration;
    return estimate({sizes, times, TimeAxis::numbers}, options);
  };
}

/// How one interval did in one run. The width and the estimate are over the true value.
struct Trial {
  bool covers = false;
  double width = 0;
  double estimate = 0;
};

Trial trial_of(double value, double lower, double upper, double truth) {
  return {lower <= truth && truth <= upper, (upper - lower) / truth, value / truth};
}

double true_rate(const Model& model, double size) {
  return model.tail_mass(size > 0 ? Side::up : Side::down, std::abs(size));
}

Trial band_trial(const Estimate& estimate, const Model& model, std::span<const double> grid) {
  const Band band = estimate.band(grid);
  const std::vector<double> densities = estimate.density(grid);
  bool covers = true;
  std::vector<double> widths;
  std::vector<double> estimates;
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const Trial point = trial_of(densities[i], band.lower[i], band.upper[i], model.density(grid[i]));
    covers = covers && point.covers;
    widths.push_back(point.width);
    estimates.push_back(point.estimate);
  }
  return {covers, quantile_of(widths, 0.5).value, quantile_of(estimates, 0.5).value};
}

/// The estimate may count jumps too small to see as diffusion, so it covers if it meets the range that they leave open.
Trial volatility_trial(const Estimate& estimate, const Model& model) {
  double variance = model.sigma() * model.sigma();
  for (const SideWindow& side : estimate.seen) variance += model.moment(projection::side_of(side), 2, 0, side.near);
  const auto [value, lower, upper] = estimate.volatility_interval;
  Trial trial = trial_of(value, lower, upper, model.sigma() > 0 ? model.sigma() : std::sqrt(variance));
  trial.covers = lower <= std::sqrt(variance) && model.sigma() <= upper;
  return trial;
}

/// The rates at each size, then the band, then from increments the volatility.
std::vector<Trial> trials_of(const Estimate& estimate, const Model& model, const Design& design) {
  std::vector<Trial> trials;
  for (const double size : design.sizes) {
    const Rate rate = estimate.jump_rate(size);
    trials.push_back(trial_of(rate.value, rate.lower, rate.upper, true_rate(model, size)));
  }
  trials.push_back(band_trial(estimate, model, design.grid));
  if (estimate.input.kind != Kind::events) trials.push_back(volatility_trial(estimate, model));
  return trials;
}

/// Adds one way of observing to the study.
void report(const std::string& source, const std::vector<std::vector<Trial>>& runs, const Model& model,
            const Design& design, Study& study) {
  StudyTable& table = study.tables.emplace_back(
      StudyTable{.title = fmt::format("From {}. Widths and estimates are medians, over the true value", source),
                 .heading = "interval",
                 .columns = {{"jumps expected"}, share_column("covers"), {"width"}, {"estimate"}}});
  StudyCurve& curve = study.figures.front().curves.emplace_back(source);
  std::vector<std::string> short_of_level;
  double least = 1;
  for (std::size_t row = 0; row < runs.front().size(); ++row) {
    std::size_t hits = 0;
    std::vector<double> widths;
    std::vector<double> estimates;
    for (const std::vector<Trial>& run : runs) {
      hits += run[row].covers;
      if (!std::isnan(run[row].width)) widths.push_back(run[row].width);
      if (!std::isnan(run[row].estimate)) estimates.push_back(run[row].estimate);
    }
    const Measured covers = share_of(hits, runs.size());
    const bool is_rate = row < design.sizes.size();
    const std::string label = is_rate                      ? fmt::format("rate beyond {:.3g}", design.sizes[row])
                              : row == design.sizes.size() ? "whole band"
                                                           : "volatility";
    add_row(table, label,
            {is_rate ? design.duration * true_rate(model, design.sizes[row]) : not_applicable, covers,
             quantile_of(widths, 0.5), quantile_of(estimates, 0.5)});
    if (is_rate) add_point(curve, design.sizes[row], covers);
    least = std::min(least, covers.value);
    if (!is_within_chance(1 - covers.value, 1 - level, runs.size()))
      short_of_level.push_back(fmt::format("{} covers {:.0f}%", label, 100 * covers.value));
  }
  study.verdicts.push_back({"Intervals cover 95% of the time from " + source, short_of_level.empty(),
                            short_of_level.empty() ? fmt::format("the least is {:.1f}%", 100 * least)
                                                   : fmt::format("{}", fmt::join(short_of_level, "; "))});
}

}  // namespace

Study study_coverage(const std::optional<Model>& given, const CoverageStudyOptions& options) {
  Study study = start("coverage", options.runs);
  const Model model = given.value_or(Model("merton", {{"rate", 20}, {"mean", -0.01}, {"sd", 0.05}, {"sigma", 0.2}}));
  require(!options.steps.empty() && options.steps.size() <= 32, "give from 1 to 32 `--steps`");
  const Design design = design_for(model, options);
  for (const int steps : options.steps) {
    require(steps == 0 || (steps >= 100 && steps <= 50'000'000), "`--steps` has {}; each must be 0, or from 100 to 5e7",
            steps);
    const double draws = steps > 0 ? steps : design.duration * model.moment(0, design.smallest);
    require(draws <= 5e7, "one run would draw {:.2g} jumps, and the most is 5e7; lower `--duration`", draws);
    require_affordable(draws * study.runs);
  }
  study.setting = fmt::format("{}; a time of {:.4g}", model.description(), design.duration);
  if (design.smallest > 0) study.setting += fmt::format("; exact jumps are those beyond {:.3g}", design.smallest);
  study.figures = {{"Coverage of the rates' intervals",
                    "jump size",
                    "share of runs",
                    false,
                    false,
                    {{"aim", design.sizes, std::vector<double>(design.sizes.size(), level)}}}};

  for (const int steps : options.steps) {
    const std::string source =
        steps == 0 ? "exact jumps" : fmt::format("{} steps of {:.3g}", steps, design.duration / steps);
    const auto estimate_from = estimator(model, design, steps, options.method);
    std::vector<std::vector<Trial>> runs(study.runs);
    numerics::parallel_for(
        runs.size(),
        [&](std::size_t i) {
          runs[i] = trials_of(estimate_from({options.runs.seed, stream_of(steps, i)}), model, design);
        },
        "estimating from " + source);
    report(source, runs, model, design, study);
  }
  return study;
}

}  // namespace levykit
