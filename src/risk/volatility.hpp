#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "levykit/series/increments.hpp"

namespace levykit::forecasting {

/// The forecast of a move's variance is a positive combination of these: the mean square of all earlier moves, two
/// moving averages of squares, a fast one for each sign, and the squared trend for each sign.
using Features = std::array<double, 7>;

inline constexpr Features usual_weights{0.15, 0.2, 0.35, 0.1, 0.1, 0.05, 0.05};

[[nodiscard]] inline double combined(const Features& weights, const Features& features) {
  double sum = 0;
#pragma GCC unroll 7
  for (std::size_t k = 0; k < weights.size(); ++k) sum += weights[k] * features[k];
  return sum;
}

/// max(x, 0) with no branch, since the sign of a move cannot be predicted.
[[nodiscard]] inline double positive_part(double x) { return (x + std::abs(x)) / 2; }

/// What is remembered of the moves so far.
template <class Number>
struct Memory {
  static constexpr double slow_pace = 0.01;
  static constexpr double medium_pace = 0.05;
  static constexpr double fast_pace = 0.15;
  static constexpr double trend_pace = 0.1;

  Number overall, slow, medium, rises, falls, trend;

  template <class Other>
  [[nodiscard]] Memory<Other> as() const {
    return {Other(overall), Other(slow), Other(medium), Other(rises), Other(falls), Other(trend)};
  }

  [[nodiscard]] Features features() const {
    const double square = 4 / trend_pace * trend * trend;
    const double rising = 4 / trend_pace * trend * positive_part(trend);
    return {overall, slow, medium, rises, falls, rising, square - rising};
  }

  /// A move counts as at most 6 deviations, so that one wild value does not rule the forecast for years. Returns the
  /// square that was counted. `overall` is left to the caller, since a simulated path does not change it.
  double update(double move, double usual_variance) {
    if (move * move > 36 * usual_variance) move = std::copysign(6 * std::sqrt(usual_variance), move);
    const double square = move * move;
    const double rise = move * positive_part(move);
    slow += slow_pace * (square - slow);
    medium += medium_pace * (square - medium);
    rises += fast_pace * (2 * rise - rises);
    falls += fast_pace * (2 * (square - rise) - falls);
    trend += trend_pace * (move - trend);
    return square;
  }
};

/// A series as losses in a standard unit, with what could be known before each of them.
class History {
 public:
  /// The moves before the first forecast, and between updates of anything that is fitted.
  static constexpr std::size_t block = 250;

  /// A loss is a move times `sign`. Zeros at the start are skipped.
  History(const Increments& increments, double sign);

  [[nodiscard]] std::size_t size() const { return losses.size(); }
  /// How much wider than usual move t is, for its place in the session or for spanning closed hours, as it was known
  /// before move `known_at`. Past the end, sessions go on at their usual length.
  [[nodiscard]] double season(std::size_t t, std::size_t known_at) const;
  /// The forecast of move t's scale, for t up to the size.
  [[nodiscard]] double scale(const Features& weights, std::size_t t) const {
    return std::sqrt(combined(weights, memories[t].features())) * season(t, t);
  }

  std::size_t skipped = 0;
  double unit = 1;
  double offset =
      0;  ///< In the data's unit. Taken off every loss if the series has a steady slope as large as its noise.
  std::vector<double> losses;
  std::vector<Memory<float>> memories;  ///< Before each move, and after the last.

 private:
  static constexpr std::size_t places = 26;  ///< Closed hours, the first move of a session, and 24 parts of the rest.
  using Seasons = std::array<double, places>;

  void place_moves(std::span<const std::uint8_t> closed);
  [[nodiscard]] std::uint8_t place_at(std::size_t position) const;
  [[nodiscard]] Seasons seasons_from(const Seasons& sums, const Seasons& counts) const;
  void remember();

  std::vector<std::uint8_t> places_;
  std::vector<Seasons> seasons_;   ///< For each block.
  std::size_t session_ = 0;        ///< Moves from one close to the next; 0 if there are no closed hours.
  std::size_t next_position_ = 0;  ///< In its session, of the move after the last.
};

struct WeightFit {
  Features weights = usual_weights;
  std::vector<Features> alternatives;  ///< One standard deviation away, in independent directions.
};

/// By Student quasi-likelihood on the moves from `begin` to `end`, shrunk towards the usual weights.
[[nodiscard]] WeightFit fit_weights(const History& history, std::size_t begin, std::size_t end);

/// Weights whose combination is the expected sum of the next `steps` variance forecasts, if a move's expected square is
/// `mean_square` times its forecast.
[[nodiscard]] Features horizon_weights(const Features& weights, double mean_square, std::size_t steps);

}  // namespace levykit::forecasting
