#include "risk/forecaster.hpp"

#include "core/require.hpp"
#include "fit/family_fit.hpp"
#include "levykit/simulate/sampler.hpp"
#include "numerics/parallel.hpp"

namespace levykit::forecasting {

Forecaster fit_forecaster(const History& history, std::size_t end, const std::optional<std::string>& family) {
  constexpr std::size_t longest_window = 20'000;
  Forecaster forecaster{.begin = end - std::min(end, longest_window)};
  const WeightFit weights = fit_weights(history, forecaster.begin, end);
  std::vector<double> scaled;
  double squares = 0;
  for (std::size_t t = forecaster.begin; t < end; ++t) {
    scaled.push_back(history.losses[t] / history.scale(weights.weights, t));
    squares += std::min(scaled.back() * scaled.back(), 36.0);
  }
  forecaster.mean_square = squares / scaled.size();

  const fitting::Sample sample = fitting::sample_of_increments(scaled, 1);
  require(sample.tied_share < 0.97,
          "nearly all of the moves from {} to {} are the same, so they have no volatility to follow; try `--kind "
          "events`, or a longer step",
          history.skipped + forecaster.begin + 1, history.skipped + end);
  // A law with infinitely many jumps would narrow onto a move that often repeats, and lose its tails.
  const std::string chosen = family.value_or(sample.tied_share > 0.12 ? "merton" : "nig");
  fitting::check_suits(chosen, sample, false);
  const fitting::Coordinates coordinates(chosen, sample, false);
  const fitting::Solution solution = fitting::search(coordinates, fitting::likelihood_of(sample), 2);
  const auto law_at = [&](const fitting::Point& point) {
    return fitting::in_data_units(coordinates.model_at(point), sample);
  };
  forecaster.dynamics = {weights.weights, law_at(solution.point)};
  forecaster.converged = solution.converged;
  for (const Features& other : weights.alternatives)
    forecaster.alternatives.push_back({other, forecaster.dynamics.law});
  for (const fitting::Point& axis : solution.axes) {
    // A direction that the data does not determine is followed only as far as a linear error means something.
    const double length = std::sqrt(std::inner_product(axis.begin(), axis.end(), axis.begin(), 0.0));
    fitting::Point point = solution.point;
    for (std::size_t i = 0; i < point.size(); ++i) point[i] += axis[i] / std::max(1.0, length);
    forecaster.alternatives.push_back({weights.weights, law_at(point)});
  }
  return forecaster;
}

std::vector<double> simulate_losses(const History& history, const Dynamics& dynamics, Starts starts, std::size_t steps,
                                    std::size_t paths, bool seasonal) {
  constexpr std::size_t together = 256;
  const IncrementSampler sampler(dynamics.law, 1);
  std::vector<double> totals(paths);
  numerics::parallel_chunks(paths, together, [&](std::size_t chunk, std::size_t begin, std::size_t end) {
    std::array<Memory<double>, together> memories;
    std::array<std::size_t, together> origins;
    std::array<double, together> draws;
    for (std::size_t i = 0; i < end - begin; ++i) {
      origins[i] = starts.of(begin + i);
      memories[i] = history.memories[origins[i]].as<double>();
    }
    for (std::size_t step = 0; step < steps; ++step) {
      sampler.fill({.seed = step, .stream = chunk}, draws);
      for (std::size_t i = 0; i < end - begin; ++i) {
        const Features features = memories[i].features();
        const double move = std::sqrt(combined(dynamics.weights, features)) * draws[i];
        totals[begin + i] += seasonal ? move * history.season(origins[i] + step, starts.last) : move;
        memories[i].update(move, combined(usual_weights, features));
      }
    }
  });
  return totals;
}

}  // namespace levykit::forecasting
