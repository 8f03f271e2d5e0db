#pragma once

#include "levykit/core/interval.hpp"
#include "levykit/core/warning.hpp"
#include "levykit/model/model.hpp"
#include "levykit/series/observations.hpp"

namespace levykit {

constexpr auto choices(Side /*tag*/) { return std::array{"down", "up"}; }

struct RiskOptions {
  SeriesOptions series;
  std::vector<double> horizon;
  std::vector<double> level{0.99};
  std::vector<double> loss;
  std::optional<Side> side;
  std::optional<std::array<double, 2>> layer;
  std::optional<std::string> family;
  bool backtest = false;

  static constexpr auto fields() {
    using R = RiskOptions;
    return std::tuple{
        field("series", &R::series, ""),
        field("horizon", &R::horizon,
              "Steps ahead, or for events units of time; by default 1, and 10 for a series too"),
        field("level", &R::level, "Confidence levels of the VaR and expected shortfall"),
        field("loss", &R::loss, "Give the chance of a loss beyond each of these"),
        field("side", &R::side, "The direction of a loss; by default down, but up for claims"),
        field("layer", &R::layer,
              "Give the expected part of each single loss between these two sizes; the top may be inf"),
        field("family", &R::family,
              "The family fitted; by default nig for a series, and for events the estimate with a Pareto tail"),
        field("backtest", &R::backtest, "Forecast each step from those before it, and score the forecasts")};
  }
};

/// The volatility at which a figure holds: that forecast from the last observation, or that of a day taken at random.
enum class Outlook { today, long_run };
constexpr auto choices(Outlook /*tag*/) { return std::array{"today", "long-run"}; }

struct RiskMeasure {
  Outlook outlook = Outlook::long_run;
  double horizon = 0;
  double level = 0;
  Interval var;
  Interval expected_shortfall;
  double jump_share = 0;

  static constexpr auto fields() {
    using M = RiskMeasure;
    return std::tuple{
        field("outlook", &M::outlook, "At today's volatility, or in the long run"),
        field("horizon", &M::horizon, "Steps ahead"),
        field("level", &M::level, "The confidence level"),
        field("var", &M::var, "The loss that is passed with probability 1 - level"),
        field("expected_shortfall", &M::expected_shortfall, "The mean of the worst 1 - level of losses"),
        field("jump_share", &M::jump_share, "The share of the expected shortfall that goes with the jumps")};
  }
};

struct LossChance {
  Outlook outlook = Outlook::long_run;
  double horizon = 0;
  double loss = 0;
  Interval probability;

  static constexpr auto fields() {
    using C = LossChance;
    return std::tuple{field("outlook", &C::outlook, "At today's volatility, or in the long run"),
                      field("horizon", &C::horizon, "Steps ahead"), field("loss", &C::loss, "The loss"),
                      field("probability", &C::probability, "The chance of a larger one")};
  }
};

struct ExpectedLoss {
  double horizon = 0;
  Interval total;
  std::optional<Interval> layer;

  static constexpr auto fields() {
    using E = ExpectedLoss;
    return std::tuple{field("horizon", &E::horizon, "The period"),
                      field("total", &E::total, "The mean total loss; infinite if there is no mean"),
                      field("layer", &E::layer, "The mean total of the parts of single losses inside the layer")};
  }
};

struct BacktestScore {
  std::string method;
  double horizon = 0;
  double level = 0;
  std::int64_t forecasts = 0;
  std::int64_t breaches = 0;
  double breach_rate = 0;
  double kupiec = 0;
  double christoffersen = 0;
  double quantile_loss = 0;

  static constexpr auto fields() {
    using B = BacktestScore;
    return std::tuple{field("method", &B::method, "levy, historical or filtered-historical"),
                      field("horizon", &B::horizon, "Steps ahead"),
                      field("level", &B::level, "The confidence level"),
                      field("forecasts", &B::forecasts, "The periods scored, which do not overlap"),
                      field("breaches", &B::breaches, "Those whose loss passed the VaR"),
                      field("breach_rate", &B::breach_rate, "Their share"),
                      field("kupiec", &B::kupiec, "The p-value of Kupiec's test that this share is 1 - level"),
                      field("christoffersen", &B::christoffersen,
                            "The p-value of Christoffersen's test that breaches are independent"),
                      field("quantile_loss", &B::quantile_loss, "The mean pinball loss; lower is better")};
  }
};

struct Backtest {
  std::vector<double> var;
  std::vector<double> losses;
  std::vector<double> times;
  std::int64_t warm_up = 0;
  std::vector<BacktestScore> scores;

  static constexpr auto fields() {
    return std::tuple{
        field("var", &Backtest::var,
              "For the first horizon and level: the forecast made just before each increment; NaN in the warm-up"),
        field("losses", &Backtest::losses, "The loss over that horizon from each increment on; NaN past the end"),
        field("times", &Backtest::times,
              "When each increment ended (timestamps in seconds since 1970); empty without times"),
        field("warm_up", &Backtest::warm_up, "The increments before the first forecast"),
        field("scores", &Backtest::scores, "For each horizon, level and method")};
  }
};

/// Losses are positive, in the unit of the increments: for prices, log returns. Intervals are 95% and cover the error
/// of the fit, not that of the choice of model; for a given model they have no width.
struct Risk {
  int format = 1;
  Interval var;
  Interval expected_shortfall;
  std::vector<RiskMeasure> measures;
  std::vector<LossChance> chances;
  std::vector<ExpectedLoss> expected;
  std::optional<std::array<double, 2>> layer;
  std::optional<Backtest> backtest;
  Side side = Side::down;
  double step = 1;
  std::optional<double> volatility;
  std::optional<double> long_run_volatility;
  Model model;
  std::optional<Input> input;
  std::vector<Warning> warnings;

  static constexpr auto fields() {
    return std::tuple{
        field("format", &Risk::format, "The version of this layout"),
        field("var", &Risk::var, "At the first horizon and level; for a series, at today's volatility"),
        field("expected_shortfall", &Risk::expected_shortfall, "Likewise"),
        field("measures", &Risk::measures, "For each outlook, horizon and level"),
        field("chances", &Risk::chances, "For each outlook, horizon and loss"),
        field("expected", &Risk::expected, "For events or a model: the mean loss over each horizon"),
        field("layer", &Risk::layer, "The bottom and top of the layer"),
        field("backtest", &Risk::backtest, "If it was asked for"),
        field("side", &Risk::side, "The direction of a loss"),
        field("step", &Risk::step, "The time of one step of the horizon"),
        field("volatility", &Risk::volatility, "For a series: the standard deviation of the next step"),
        field("long_run_volatility", &Risk::long_run_volatility, "For a series: that of a step taken at random"),
        field("model", &Risk::model, "The process; for a series, at the volatility of the next step"),
        field("input", &Risk::input, "What was given, unless that was a model"),
        field("warnings", &Risk::warnings, "What the reader should know")};
  }
};

/// For a series, a Lévy law fitted to the moves over a volatility forecast. For events, the law of their total.
[[nodiscard]] Risk risk(const Observations& observations, const RiskOptions& options = {});

/// For a known process, whose step is `options.series.step` or else 1.
[[nodiscard]] Risk risk(const Model& model, const RiskOptions& options = {});

}  // namespace levykit
