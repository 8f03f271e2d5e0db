#include <algorithm>

#include "core/require.hpp"
#include "levykit/model/law.hpp"
#include "numerics/order.hpp"
#include "numerics/parallel.hpp"
#include "numerics/special.hpp"
#include "risk/forecaster.hpp"
#include "risk/parts.hpp"

namespace levykit::forecasting {
namespace {

constexpr std::size_t warm_up = History::block;

/// One number for each move; NaN where there is none.
using Track = std::vector<double>;

/// The moves before which the forecaster is fitted again, and the end. They thin out once each adds little.
std::vector<std::size_t> refits_of(std::size_t size) {
  std::vector<std::size_t> refits;
  for (std::size_t t = warm_up; t < size; t += History::block * (1 + t / (80 * History::block) * 2))
    refits.push_back(t);
  refits.push_back(size);
  return refits;
}

/// Fills in the forecasts from `begin` to `end`, one track for each level. Over several steps the loss is simulated
/// once, from past states, relative to the root of its expected variance; each forecast takes that at its own state.
void forecast_block(const History& history, const Forecaster& forecaster, std::size_t begin, std::size_t end,
                    std::size_t steps, const std::vector<double>& levels, std::span<Track> tracks) {
  const Features weights = horizon_weights(forecaster.dynamics.weights, forecaster.mean_square, steps);
  const auto spread = [&](std::size_t t) { return std::sqrt(combined(weights, history.memories[t].features())); };
  std::vector<double> quantiles;
  if (steps == 1) {
    const Law law(forecaster.dynamics.law, 1);
    for (const double level : levels) quantiles.push_back(law.quantile(level));
  } else {
    const Starts starts{forecaster.begin, begin};
    const auto paths =
        static_cast<std::size_t>(std::max(std::min(3e4, 3e5 / steps), 50 / (1 - std::ranges::max(levels))));
    std::vector<double> losses = simulate_losses(history, forecaster.dynamics, starts, steps, paths, false);
    for (std::size_t path = 0; path < paths; ++path) losses[path] /= spread(starts.of(path));
    for (const double level : levels) quantiles.push_back(numerics::quantile(losses, level));
  }
  const auto season_square = [&](std::size_t t) { return std::pow(history.season(t, begin), 2); };
  double seasons = 0;
  for (std::size_t t = begin; t < begin + steps; ++t) seasons += season_square(t);
  for (std::size_t t = begin; t < end; ++t) {
    for (std::size_t k = 0; k < levels.size(); ++k)
      tracks[k][t] = quantiles[k] * spread(t) * std::sqrt(seasons / steps);
    seasons += season_square(t + steps) - season_square(t);
  }
}

/// The loss over `steps` from each move on.
Track totals_of(const std::vector<double>& losses, std::size_t steps) {
  if (steps == 1) return losses;
  std::vector<double> sums(losses.size() + 1);
  std::partial_sum(losses.begin(), losses.end(), sums.begin() + 1);
  Track totals(losses.size(), NAN);
  for (std::size_t t = 0; t + steps < sums.size(); ++t) totals[t] = sums[t + steps] - sums[t];
  return totals;
}

/// The quantile of the last thousand values, of those that are `lag` or more before each move.
Track rolling_quantile(const Track& values, std::size_t lag, double level) {
  constexpr std::size_t window = 1000;
  Track quantiles(values.size(), NAN);
  numerics::parallel_chunks(values.size(), 1 << 14, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
    const std::size_t first = begin - std::min(begin, lag + window);
    std::vector<double> sorted;
    for (std::size_t i = first; i + lag < end; ++i) {
      if (sorted.size() == window) sorted.erase(std::ranges::lower_bound(sorted, values[i - window]));
      sorted.insert(std::ranges::lower_bound(sorted, values[i]), values[i]);
      const double rank = level * (sorted.size() - 1);
      const auto below = static_cast<std::size_t>(rank);
      if (i + lag >= begin)
        quantiles[i + lag] = std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - below);
    }
  });
  return quantiles;
}

/// Past losses over RiskMetrics' moving average of squares, and the square root of time.
Track filtered_historical(const History& history, std::size_t steps, double level) {
  constexpr double pace = 0.06;
  Track scales;
  Track scaled;
  double variance = history.memories.front().overall;
  for (const double loss : history.losses) {
    scales.push_back(std::sqrt(variance));
    scaled.push_back(loss / scales.back());
    variance = std::max(1e-100, variance + pace * (loss * loss - variance));
  }
  Track forecasts = rolling_quantile(scaled, 1, level);
  for (std::size_t t = 0; t < forecasts.size(); ++t) forecasts[t] *= scales[t] * std::sqrt(steps);
  return forecasts;
}

double binomial_likelihood(double hits, double misses, double chance) {
  return (hits > 0 ? hits * std::log(chance) : 0) + (misses > 0 ? misses * std::log1p(-chance) : 0);
}

double best_likelihood(double hits, double misses) { return binomial_likelihood(hits, misses, hits / (hits + misses)); }

/// Of a likelihood ratio with one degree of freedom.
double p_value(double gain) { return numerics::gamma_survival(0.5, std::max(gain, 0.0)); }

BacktestScore score(const char* method, const Track& forecasts, const Track& totals, std::size_t steps, double level,
                    double unit) {
  BacktestScore result{.method = method, .horizon = static_cast<double>(steps), .level = level};
  std::array<std::array<double, 2>, 2> passages{};  // By whether the period before was breached, then this one.
  bool previous = false;
  for (std::size_t t = warm_up; t + steps <= totals.size(); t += steps) {
    const bool breached = totals[t] > forecasts[t];
    result.quantile_loss += (breached ? level : level - 1) * (totals[t] - forecasts[t]);
    result.breaches += breached ? 1 : 0;
    if (result.forecasts++ > 0) passages[previous][breached] += 1;
    previous = breached;
  }
  const auto hits = static_cast<double>(result.breaches);
  const double misses = result.forecasts - hits;
  result.breach_rate = hits / result.forecasts;
  result.quantile_loss *= unit / result.forecasts;
  result.kupiec = p_value(best_likelihood(hits, misses) - binomial_likelihood(hits, misses, 1 - level));
  const auto& [after_calm, after_breach] = passages;
  result.christoffersen =
      p_value(best_likelihood(after_calm[1], after_calm[0]) + best_likelihood(after_breach[1], after_breach[0]) -
              best_likelihood(after_calm[1] + after_breach[1], after_calm[0] + after_breach[0]));
  return result;
}

}  // namespace

Backtest backtest(const History& history, const Increments& increments, const RiskOptions& options) {
  const double longest = std::ranges::max(options.horizon);
  require(longest <= warm_up, "`--horizon` is {}; a backtest takes at most {} steps", longest, warm_up);
  require(history.size() >= warm_up + longest,
          "there are {} moves; `--backtest` needs {} to learn from, and more to forecast", history.size(), warm_up);
  require(longest == 1 || std::ranges::max(options.level) <= 0.9999,
          "a backtest over several steps takes a `--level` up to 0.9999");
  const std::size_t levels = options.level.size();
  const std::vector<std::size_t> refits = refits_of(history.size());
  std::vector<Track> tracks(options.horizon.size() * levels, Track(history.size(), NAN));
  numerics::parallel_for(
      refits.size() - 1,
      [&](std::size_t i) {
        const Forecaster forecaster = fit_forecaster(history, refits[i], options.family);
        for (std::size_t h = 0; h < options.horizon.size(); ++h)
          forecast_block(history, forecaster, refits[i], refits[i + 1], static_cast<std::size_t>(options.horizon[h]),
                         options.level, std::span(tracks).subspan(h * levels, levels));
      },
      "backtesting");

  Backtest result{.times = increments.times, .warm_up = static_cast<std::int64_t>(history.skipped + warm_up)};
  const auto published = [&](Track track) {
    for (double& loss : track) loss = loss * history.unit + options.horizon.front() * history.offset;
    track.insert(track.begin(), history.skipped, NAN);
    return track;
  };
  for (std::size_t h = 0; h < options.horizon.size(); ++h) {
    const auto steps = static_cast<std::size_t>(options.horizon[h]);
    const Track totals = totals_of(history.losses, steps);
    if (h == 0) result.losses = published(totals);
    for (std::size_t k = 0; k < levels; ++k) {
      const double level = options.level[k];
      const auto add = [&](const char* method, const Track& forecasts) {
        result.scores.push_back(score(method, forecasts, totals, steps, level, history.unit));
      };
      add("levy", tracks[h * levels + k]);
      add("historical", rolling_quantile(totals, steps, level));
      add("filtered-historical", filtered_historical(history, steps, level));
    }
  }
  result.var = published(std::move(tracks.front()));
  return result;
}

}  // namespace levykit::forecasting
