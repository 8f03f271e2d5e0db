#include <algorithm>
#include <map>

#include "core/require.hpp"
#include "levykit/core/monitor.hpp"
#include "numerics/parallel.hpp"
#include "numerics/special.hpp"
#include "risk/figures.hpp"
#include "risk/forecaster.hpp"
#include "risk/parts.hpp"

namespace levykit::forecasting {
namespace {

constexpr std::size_t batches = 8;

/// The forecast scales at these starts, grouped where they are within a few percent of each other.
std::vector<Scale> scales_at(const History& history, const Features& weights, Starts starts, double unit) {
  const std::size_t count = starts.last - starts.first + 1;
  const std::size_t taken = std::min<std::size_t>(count, 50'000);
  std::map<long, Scale> groups;
  for (std::size_t i = 0; i < taken; ++i) {
    const std::size_t t = taken == count ? starts.first + i : starts.of(i);
    const double size = history.scale(weights, t) / history.season(t, t) * history.season(t, starts.last);
    Scale& group = groups.try_emplace(std::lround(25 * std::log(size)), Scale{0, 0}).first->second;
    group.size += size;
    group.weight += 1;
  }
  std::vector<Scale> scales;
  for (const auto& [key, group] : groups) scales.push_back({unit * group.size / group.weight, group.weight / taken});
  return scales;
}

/// The relative standard error of the long-run scale, from how the mean variance differs between long stretches.
double level_error(const History& history, const Features& weights) {
  std::array<double, batches> means{};
  for (std::size_t t = 0; t < history.size(); ++t)
    means[t * batches / history.size()] += combined(weights, history.memories[t].features());
  const double mean = std::reduce(means.begin(), means.end()) / batches;
  double squares = 0;
  for (const double own : means) squares += (own / mean - 1) * (own / mean - 1);
  return std::sqrt(squares / (batches - 1) / batches) / 2;
}

/// Symmetric in the logarithm for a positive value.
Interval interval_of(double value, double variance) {
  if (std::isinf(value) || variance == 0) return {value, value, value};
  const double margin = std::isfinite(variance) ? numerics::normal_95 * std::sqrt(variance) : HUGE_VAL;
  if (value <= 0) return {value, value - margin, value + margin};
  return {value, value * std::exp(-margin / value), value * std::exp(margin / value)};
}

/// One outlook and horizon. One step is exact; more are simulated.
class Question {
 public:
  Question(const History& history, Outlook outlook, std::size_t steps, const RiskOptions& options)
      : history_(history),
        options_(options),
        starts_{outlook == Outlook::today ? history.size() : 0, history.size()},
        steps_(steps) {
    const double needed = 200 / (1 - std::ranges::max(options.level));
    require(steps == 1 || needed * steps < 5e8,
            "`--level` {} is too far in the tail to simulate over {} steps; lower it, or `--horizon`",
            std::ranges::max(options.level), steps);
    batch_ = static_cast<std::size_t>(std::max(std::min(2e5, 8e6 / steps), needed)) / batches;
  }

  /// The figures with the variances of their errors of simulation.
  [[nodiscard]] std::pair<Figures, Figures> closely(const Dynamics& dynamics) const {
    if (steps_ == 1) return {roughly(dynamics), Figures(2 * options_.level.size() + options_.loss.size())};
    const std::vector<double> losses = simulate_losses(history_, dynamics, starts_, steps_, batches * batch_);
    const Figures whole = completed(figures_of(losses, history_.unit, options_), dynamics);
    Figures variances(whole.size());
    for (auto begin = losses.begin(); begin != losses.end(); begin += batch_) {
      const Figures part = figures_of({begin, begin + batch_}, history_.unit, options_);
      for (std::size_t k = 0; k < whole.size(); ++k)
        variances[k] += std::pow(part[k] - whole[k], 2) / (batches * (batches - 1));
    }
    return {whole, variances};
  }

  /// On fewer paths, which are the same for all dynamics, so that differences are accurate.
  [[nodiscard]] Figures roughly(const Dynamics& dynamics, double stretch = 1) const {
    const double unit = history_.unit * stretch;
    if (steps_ == 1)
      return figures_of(Law(dynamics.law, 1), scales_at(history_, dynamics.weights, starts_, unit), options_);
    return completed(figures_of(simulate_losses(history_, dynamics, starts_, steps_, batch_), unit, options_),
                     dynamics);
  }

  /// A chance below this may not show in the simulation.
  [[nodiscard]] double resolution() const { return steps_ == 1 ? 1e-12 : 3.0 / (batches * batch_); }

 private:
  /// A simulation has a mean even if the law has none.
  [[nodiscard]] Figures completed(Figures figures, const Dynamics& dynamics) const {
    for (std::size_t i = 0; i < options_.level.size() && dynamics.law.tail_index(Side::up) <= 1; ++i)
      figures[2 * i + 1] = HUGE_VAL;
    return figures;
  }

  const History& history_;
  const RiskOptions& options_;
  Starts starts_;
  std::size_t steps_;
  std::size_t batch_ = 0;
};

std::vector<Interval> answer(const Question& question, const Forecaster& forecaster, double stretch,
                             std::size_t levels) {
  auto [figures, variances] = question.closely(forecaster.dynamics);
  const std::size_t count = forecaster.alternatives.size();
  std::vector<Figures> others(count + 2);
  numerics::parallel_for(others.size(), [&](std::size_t i) {
    others[i] =
        question.roughly(i < count ? forecaster.alternatives[i] : forecaster.dynamics, i == count ? stretch : 1);
  });
  std::vector<Interval> intervals;
  for (std::size_t k = 0; k < figures.size(); ++k) {
    for (const Figures& other : others) variances[k] += std::pow(other[k] - others.back()[k], 2);
    Interval& interval = intervals.emplace_back(interval_of(figures[k], variances[k]));
    if (k >= 2 * levels) interval.upper = std::max(interval.upper, interval.value + question.resolution());
  }
  return intervals;
}

}  // namespace

Risk series_risk(const Increments& increments, const RiskOptions& options) {
  Risk result{.side = options.side.value_or(Side::down), .step = increments.step()};
  const History history(increments, sign_of(result.side));
  if (options.backtest) result.backtest = backtest(history, increments, options);
  const Forecaster forecaster = fit_forecaster(history, history.size(), options.family);
  const auto& [weights, law] = forecaster.dynamics;
  const Dynamics calm{weights, without_jumps(law, 1)};
  const double stretch = 1 + level_error(history, weights);
  double done = 0;
  for (const Outlook outlook : {Outlook::today, Outlook::long_run}) {
    for (const double horizon : options.horizon) {
      const double offset = horizon * history.offset;
      RiskOptions centred = options;
      for (double& loss : centred.loss) loss -= offset;
      const Question question(history, outlook, static_cast<std::size_t>(horizon), centred);
      std::vector<Interval> figures =
          answer(question, forecaster, outlook == Outlook::today ? 1 : stretch, options.level.size());
      Figures calm_figures = question.roughly(calm);
      for (std::size_t k = 0; k < 2 * options.level.size(); ++k) {
        figures[k] = {figures[k].value + offset, figures[k].lower + offset, figures[k].upper + offset};
        calm_figures[k] += offset;
      }
      add_rows(result, outlook, horizon, figures, calm_figures, options);
      report_progress("forecasting", ++done / (2 * options.horizon.size()));
    }
  }

  const double next_scale = history.unit * history.scale(weights, history.size());
  double mean_square = 0;
  for (const auto& [size, weight] : scales_at(history, weights, {0, history.size()}, 1))
    mean_square += weight * size * size;
  result.volatility = next_scale * std::sqrt(law.variance());
  result.long_run_volatility = history.unit * std::sqrt(mean_square * law.variance());
  result.model = law.with(law.sigma(), law.drift() + history.offset / next_scale)
                     .scaled(sign_of(result.side) * next_scale, 1 / result.step);
  if (!forecaster.converged)
    result.warnings.push_back(
        {"not_converged", "The fit of the scaled moves stopped before a maximum; check it with `--backtest`."});
  return result;
}

}  // namespace levykit::forecasting
