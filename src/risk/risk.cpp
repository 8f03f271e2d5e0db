#include "levykit/risk/risk.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "core/require.hpp"
#include "levykit/fit/fit.hpp"
#include "numerics/parallel.hpp"
#include "numerics/random.hpp"
#include "risk/claims.hpp"
#include "risk/parts.hpp"

namespace levykit {
namespace {

constexpr std::size_t longest_list = 100;
constexpr double most_steps = 10'000;
constexpr std::size_t fewest_events = 20;
constexpr std::size_t fewest_totals = 100;
constexpr std::size_t stretches = 16;

RiskOptions checked(RiskOptions options, bool is_series) {
  if (options.horizon.empty()) options.horizon = is_series ? std::vector{1.0, 10.0} : std::vector{1.0};
  require(!options.level.empty(), "`--level` needs at least one level");
  require(std::max({options.horizon.size(), options.level.size(), options.loss.size()}) <= longest_list,
          "`--horizon`, `--level` and `--loss` take at most {} numbers each", longest_list);
  for (const double horizon : options.horizon) {
    require(horizon > 0 && std::isfinite(horizon), "`--horizon` is {}; it must be positive and finite", horizon);
    require(!is_series || (horizon == std::floor(horizon) && horizon <= most_steps),
            "`--horizon` is {}; for a series it is a whole number of steps, up to {}", horizon, most_steps);
  }
  for (const double level : options.level)
    require(level >= 0.5 && level <= 1 - 1e-9, "`--level` is {}; it must be from 0.5 to 0.999999999, such as 0.99",
            level);
  for (const double loss : options.loss) require(std::isfinite(loss), "`--loss` is {}; it must be finite", loss);
  if (options.layer) {
    const auto [bottom, top] = *options.layer;
    require(!is_series, "`--layer` is for `--kind events`, or a model");
    require(bottom >= 0 && bottom < top, "`--layer` is {} to {}; it must increase from 0 or more", bottom, top);
  }
  require(is_series || !options.backtest, "`--backtest` needs a series of prices, levels or increments");
  return options;
}

Risk finished(Risk result) {
  result.var = result.measures.front().var;
  result.expected_shortfall = result.measures.front().expected_shortfall;
  if (std::isinf(result.expected_shortfall.value))
    result.warnings.push_back({"infinite_mean",
                               "The losses' tail is too heavy to have a mean, so the expected shortfall is "
                               "infinite. The VaR and a layer with a top are still finite."});
  return result;
}

/// `sizes` are those of the events. Of the whole data's `count`, about count^0.6 make the tail.
Model model_of_events(const Observations& events, const SeriesOptions& series, std::span<const double> sizes,
                      double count, const RiskOptions& options) {
  if (options.family) return fit(events, {.series = series, .family = {*options.family}}).model;
  return forecasting::claims_model(estimate(events, {.data = {.series = series}}), sizes, *options.side,
                                   std::pow(count, -0.4));
}

/// The stretch of time in which each event fell. Without times it is drawn, so that counts vary as Poisson counts do.
std::vector<std::uint8_t> stretches_of(const Increments& events) {
  const std::vector<double>& times = events.times;
  const bool is_timed = !times.empty() && times.front() < times.back();
  numerics::RandomStream random(0);
  std::vector<std::uint8_t> places;
  for (std::size_t i = 0; i < events.sizes.size(); ++i) {
    const double share = is_timed ? (times[i] - times.front()) / (times.back() - times.front()) : random.uniform();
    places.push_back(std::min(stretches - 1, static_cast<std::size_t>(share * stretches)));
  }
  return places;
}

/// The rows of a Hadamard matrix pick balanced halves of the stretches (McCarthy 1969). An estimate from half differs
/// from the whole's as that does from the truth, also if events cluster or the estimator is not smooth.
std::vector<Model> half_sample_models(const Increments& events,
                                      const std::function<Model(const std::vector<double>&)>& model_of) {
  const std::vector<std::uint8_t> places = stretches_of(events);
  std::vector<Model> models(stretches - 1);
  numerics::parallel_for(
      models.size(),
      [&](std::size_t half) {
        std::vector<double> kept;
        for (std::size_t i = 0; i < places.size(); ++i)
          if (std::popcount((half + 1) & places[i]) % 2 == static_cast<int>(half % 2)) kept.push_back(events.sizes[i]);
        try {
          models[half] = model_of(kept);
        } catch (const InputError&) {
          // Too few events to fit: they stand for themselves.
          models[half] = Model::listed(kept, std::vector(kept.size(), 2 / events.duration));
        }
      },
      "resampling");
  return models;
}

Risk event_risk(const Observations& observations, const Increments& events, RiskOptions options) {
  require(events.sizes.size() >= fewest_events, "there are {} events; risk needs at least {}", events.sizes.size(),
          fewest_events);
  if (!options.side) options.side = std::ranges::min(events.sizes) > 0 ? Side::up : Side::down;
  const Model model = model_of_events(observations, options.series, events.sizes, events.sizes.size(), options);
  const auto of_half = [&](const std::vector<double>& kept) {
    return model_of_events({.values = kept}, {.kind = Kind::events, .duration = events.duration / 2}, kept,
                           events.sizes.size(), options);
  };
  return forecasting::model_risk(model, half_sample_models(events, of_half), 1, options);
}

Estimate estimate_of_steps(const std::vector<double>& sizes, double step) {
  return estimate({.values = sizes}, {.data = {.series = {.kind = Kind::increments, .step = step}}});
}

/// The model of a series that moves one way, by jumps alone, as totals of claims do.
std::optional<Model> model_of_totals(const Increments& moves) {
  const std::size_t moved = moves.sizes.size() - std::ranges::count(moves.sizes, 0.0);
  if (moves.sizes.size() < fewest_totals || moved < fewest_events) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(moves.sizes);
  if (least < 0 && most > 0) return std::nullopt;
  const Estimate whole = estimate_of_steps(moves.sizes, moves.step());
  return whole.threshold ? std::nullopt : std::optional(whole.model);
}

/// Totals keep their own law, since one that is scaled by volatility would move both ways.
Risk risk_of_moves(const Increments& moves, RiskOptions options) {
  const std::optional<Model> totals = model_of_totals(moves);
  if (totals && !options.side) options.side = std::ranges::max(moves.sizes) > 0 ? Side::up : Side::down;
  if (!totals || options.family || options.backtest) return forecasting::series_risk(moves, options);
  const auto of_half = [&](const std::vector<double>& kept) { return estimate_of_steps(kept, moves.step()).model; };
  return forecasting::model_risk(*totals, half_sample_models(moves, of_half), moves.step(), options);
}

}  // namespace

Risk risk(const Observations& observations, const RiskOptions& options) {
  const bool is_series = options.series.kind != Kind::events;
  const RiskOptions settled = checked(options, is_series);
  Increments increments = increments_of(observations, options.series);
  Risk result = is_series ? risk_of_moves(increments, settled) : event_risk(observations, increments, settled);
  result.input = std::move(increments.input);
  result.warnings.insert(result.warnings.begin(), increments.warnings.begin(), increments.warnings.end());
  return finished(std::move(result));
}

Risk risk(const Model& model, const RiskOptions& options) {
  const double step = options.series.step.value_or(1);
  require(step > 0 && std::isfinite(step), "`--step` is {}; it must be positive and finite", step);
  require(!options.family, "`--family` is for data; a model has its own");
  return finished(forecasting::model_risk(model, {}, step, checked(options, false)));
}

}  // namespace levykit
