#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "levykit/estimate/diagnostics.hpp"
#include "levykit/estimate/support.hpp"
#include "levykit/model/model.hpp"
#include "levykit/projection/projection.hpp"
#include "levykit/series/summary.hpp"

namespace levykit {

enum class Method { automatic, projection, likelihood };
constexpr auto choices(Method /*tag*/) { return std::array{"auto", "projection", "likelihood"}; }

/// Whether a step is short enough for its move to be taken as the jump in it.
enum class Steps { automatic, fine, coarse };
constexpr auto choices(Steps /*tag*/) { return std::array{"auto", "fine", "coarse"}; }

struct EstimateOptions {
  SummaryOptions data;
  std::optional<std::array<double, 2>> window;
  Method method = Method::automatic;
  Steps steps = Steps::automatic;
  ProjectionOptions projection;

  static constexpr auto fields() {
    using E = EstimateOptions;
    return std::tuple{
        field("data", &E::data, "What the values mean, and which moves are jumps"),
        field("window", &E::window,
              "The sizes over which to estimate the density: low,high (default: those that the data shows)"),
        field("method", &E::method,
              "likelihood, which auto picks: the penalized log-spline; projection: the paper's estimator"),
        field("steps", &E::steps,
              "For the likelihood. fine: fit the moves beyond the threshold as jumps; coarse: fit the law of all "
              "moves; auto: fine if jumps stand well clear of the threshold and of each other"),
        field("projection", &E::projection, "The projection estimator")};
  }
};

struct ClosedHours {
  double count = 0;
  double volatility = 0;
  double variance_share = 0;

  static constexpr auto fields() {
    return std::tuple{
        field("count", &ClosedHours::count, "Moves across nights, weekends and other breaks"),
        field("volatility", &ClosedHours::volatility, "The root of their variance per unit of time"),
        field("variance_share", &ClosedHours::variance_share, "Their share of the variance of all moves")};
  }
};

struct Band {
  std::vector<double> lower;
  std::vector<double> upper;
};

/// How a series jumps. Sizes are log returns for prices. The unit of time is `time_unit`.
struct Estimate {
  int format = 1;
  Input input;
  std::string time_unit;
  double duration = 0;
  double moves = 0;
  double spacing = 0;
  Method method = Method::likelihood;
  Steps steps = Steps::fine;
  std::string reason;
  double volatility = 0;
  Interval volatility_interval;
  double drift = 0;
  std::optional<ClosedHours> closed_hours;
  Rule rule = Rule::local;
  std::optional<double> threshold;
  bool daily_pattern = false;
  Window seen;
  std::vector<RateRow> rates;
  Diagnostics diagnostics;
  std::vector<Warning> warnings;
  std::vector<CurvePoint> curve;
  Projection projection;
  Model model;
  double jump_count = 0;
  std::vector<Jump> jumps;
  std::vector<TracePoint> trace;
  Support support;

  /// The Lévy density, in jumps per unit of time and of size. It is never negative, and is 0 outside a given window.
  [[nodiscard]] std::vector<double> density(std::span<const double> sizes) const;
  /// A band that holds the whole density in about 95% of samples. It is checked by simulation, not proved.
  [[nodiscard]] Band band(std::span<const double> sizes) const;
  /// Jumps per unit of time above a size, or below it if it is negative.
  [[nodiscard]] Rate jump_rate(double size) const;
  /// The same for one-step moves of any cause, closed hours included.
  [[nodiscard]] Rate move_rate(double size) const;
  /// The Poisson integral (2.5) of f over the jumps found, divided by the time for which each could be: it estimates
  /// ∫ f dν over the sizes that can be seen.
  [[nodiscard]] double integral(const std::function<std::vector<double>(std::span<const double>)>& f) const;

  static constexpr auto fields() {
    using E = Estimate;
    return std::tuple{
        field("format", &E::format, "The version of this result's layout"),
        field("input", &E::input, "What was read"),
        field("time_unit", &E::time_unit,
              "year with timestamps, row with no times at all, else unit: that of the times, step or duration"),
        field("duration", &E::duration, "The time observed"),
        field("moves", &E::moves, "The moves in open hours; 0 for events"),
        field("spacing", &E::spacing,
              "The usual gap between observations, in the unit of the times (seconds with timestamps)"),
        field("method", &E::method, "The method used"),
        field("steps", &E::steps, "fine: the density was fitted to jumps; coarse: to all moves"),
        field("reason", &E::reason, "Why"),
        field("volatility", &E::volatility,
              "Diffusion in open hours per root of time, with jumps too small to see; a root mean square if it moves"),
        field("volatility_interval", &E::volatility_interval, "The same with its interval"),
        field("drift", &E::drift, "The mean move per unit of time, jumps and closed hours included"),
        field("closed_hours", &E::closed_hours, "The moves across closed hours, which are neither diffusion nor jumps"),
        field("rule", &E::rule, "How jumps were told from other moves"),
        field("threshold", &E::threshold, "In local standard deviations; none if every move is a jump"),
        field("daily_pattern", &E::daily_pattern, "Whether local volatility has a time-of-day factor"),
        field("seen", &E::seen, "The sizes that the data can speak for, on each side"),
        field("rates", &E::rates, "Rates and return periods at round sizes"),
        field("diagnostics", &E::diagnostics, "What else the data shows"),
        field("warnings", &E::warnings, "What to know before relying on this"),
        field("curve", &E::curve, "The estimate on a grid of sizes"),
        field("projection", &E::projection, "The penalized projection estimate, from the moves beyond the threshold"),
        field("model", &E::model, "The whole triplet, to simulate or bound"),
        field("jump_count", &E::jump_count, "The moves beyond the threshold"),
        field("jumps", &E::jumps, "Those moves in order of time; past 100,000, the largest"),
        field("trace", &E::trace, "The series in at most 1,024 stretches, for drawing; empty for events"),
        hidden_field("support", &E::support)};
  }
};

void check_options(const EstimateOptions& options);

[[nodiscard]] Estimate estimate(const Observations& observations, const EstimateOptions& options = {});

/// From a summary, which carries its own `options.data`; see `apply_later_options` for those given here.
[[nodiscard]] Estimate estimate(Summary summary, const EstimateOptions& options = {});

}  // namespace levykit
