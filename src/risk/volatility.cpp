#include "risk/volatility.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "numerics/kernels.hpp"
#include "numerics/order.hpp"
#include "numerics/scoring.hpp"

namespace levykit::forecasting {
namespace {

constexpr std::size_t fewest_moves = 100;

/// The mean square, with each move held within about 6 deviations.
double starting_variance(std::span<const double> moves) {
  std::vector<double> squares;
  for (const double move : moves)
    if (move != 0) squares.push_back(move * move);
  const double limit = 80 * numerics::median(squares);
  double sum = 0;
  for (const double square : squares) sum += std::min(square, limit);
  return sum / moves.size();
}

}  // namespace

History::History(const Increments& increments, double sign) {
  const std::span<const double> all = increments.sizes;
  skipped = std::ranges::find_if(all, [](double move) { return move != 0; }) - all.begin();
  const auto moves = all.subspan(skipped);
  require(moves.size() >= fewest_moves,
          "there are {} moves, and following their volatility needs {}; fit a family, and take the risk of that model",
          moves.size(), fewest_moves);
  std::vector<double> first(moves.begin(), moves.begin() + std::min(block, moves.size()));
  const double median = numerics::median(first);
  for (double& move : first) move = std::abs(move - median);
  require(std::ranges::max(first) > 0,
          "the first {} moves are all {}, and show no volatility; start later with `--from`", first.size(), median);
  if (std::abs(median) > numerics::median(first)) offset = sign * median;
  unit = std::ranges::max(first);
  losses.reserve(moves.size());
  for (const double move : moves) losses.push_back((sign * move - offset) / unit);
  if (!increments.closed.empty()) place_moves(std::span(increments.closed).subspan(skipped));
  remember();
}

std::uint8_t History::place_at(std::size_t position) const {
  return position < 2 ? position : std::min(places - 1, 2 + (position - 1) * (places - 2) / session_);
}

void History::place_moves(std::span<const std::uint8_t> closed) {
  std::vector<double> lengths;
  std::size_t begin = 0;
  for (std::size_t t = 0; t < closed.size(); ++t)
    if (closed[t] != 0) lengths.push_back(t - std::exchange(begin, t));
  if (lengths.empty()) return;
  session_ = std::max<std::size_t>(2, numerics::quantile(lengths, 0.6));
  std::size_t position = session_ - std::min<std::size_t>(lengths.front(), session_ - 1);
  for (const std::uint8_t is_closed : closed) {
    if (is_closed != 0) position = 0;
    places_.push_back(place_at(position++));
  }
  next_position_ = std::min(position, session_);
}

double History::season(std::size_t t, std::size_t known_at) const {
  if (session_ == 0) return 1;
  return seasons_[known_at / block][t < size() ? places_[t] : place_at((next_position_ + t - size()) % session_)];
}

/// Before there is evidence, closed hours are taken to vary a quarter as much as a session.
History::Seasons History::seasons_from(const Seasons& sums, const Seasons& counts) const {
  constexpr double prior_count = 10;
  const double open_mean =
      std::reduce(sums.begin() + 1, sums.end(), 1.0) / std::reduce(counts.begin() + 1, counts.end(), 1.0);
  Seasons seasons{std::sqrt((sums[0] / open_mean + std::max(1.0, session_ / 4.0)) / (counts[0] + 1))};
  for (std::size_t place = 1; place < places; ++place)
    seasons[place] = std::sqrt((sums[place] / open_mean + prior_count) / (counts[place] + prior_count));
  return seasons;
}

void History::remember() {
  constexpr double starting_count = 30;
  const std::size_t warm_up = std::min(block, size());
  const double start = starting_variance(std::span(losses).first(warm_up));
  Seasons sums{};
  Seasons counts{};
  Memory<double> memory{start, start, start, start, start, 0};
  memories.reserve(size() + 1);
  for (std::size_t t = 0; t <= size(); ++t) {
    memories.push_back(memory.as<float>());
    if (session_ > 0 && t % block == 0) seasons_.push_back(seasons_from(sums, counts));
    if (t == size()) break;
    const double variance = combined(usual_weights, memory.features());
    require(variance < 1e30,
            "the moves grow more than 1e15 times beyond the first ones; if these are prices, use `--kind prices`");
    const double factor = season(t, t);
    const double square = memory.update(losses[t] / factor, variance);
    memory.overall += (square - memory.overall) / (t + starting_count);
    if (session_ == 0) continue;
    sums[places_[t]] += square * factor * factor / variance;
    counts[places_[t]] += 1;
  }
}

WeightFit fit_weights(const History& history, std::size_t begin, std::size_t end) {
  constexpr double degrees = 6;
  constexpr double prior_precision = 4;
  constexpr std::size_t size = usual_weights.size();
  const std::size_t count = end - begin;
  std::vector<double> features(size * count);
  std::vector<double> squares(count);
  for (std::size_t i = 0; i < count; ++i) {
    const Features own = history.memories[begin + i].features();
    for (std::size_t k = 0; k < size; ++k) features[k * count + i] = own[k];
    const double move = history.losses[begin + i] / history.season(begin + i, begin + i);
    squares[i] = std::min(move * move, 1e100) / (degrees - 2);
  }
  const auto weights_at = [](std::span<const double> logs) {
    Features weights;
    std::ranges::transform(logs, weights.begin(), [](double x) { return std::exp(std::clamp(x, -50.0, 50.0)); });
    return weights;
  };

  const numerics::Vectors columns{features.data(), size, count};
  std::vector<double> variances(count), widened(count), slopes(count), curvatures(count);
  const auto likelihood = [&](std::span<const double> logs, numerics::Score& score) {
    const Features weights = weights_at(logs);
    numerics::combine(columns, weights.data(), variances.data());
    for (std::size_t i = 0; i < count; ++i) {
      const double inverse = 1 / variances[i];
      widened[i] = variances[i] + squares[i];
      slopes[i] = ((degrees + 1) * squares[i] / widened[i] - 1) * inverse / 2;
      curvatures[i] = degrees / (2 * (degrees + 3)) * inverse * inverse;
    }
    numerics::log_in_place(variances);
    numerics::log_in_place(widened);
    score.log_likelihood =
        (degrees * numerics::extent_of(variances).sum - (degrees + 1) * numerics::extent_of(widened).sum) / 2;
    numerics::dot_products(columns, {slopes.data(), 1, count}, score.gradient.data());
    numerics::weighted_gram(columns, curvatures.data(), score.information.data());
    for (std::size_t k = 0; k < size; ++k) {
      score.gradient[k] *= weights[k];
      for (std::size_t j = 0; j < size; ++j) score.information[k * size + j] *= weights[k] * weights[j];
    }
  };
  numerics::Prior prior{.precision = std::vector(size, prior_precision)};
  for (const double weight : usual_weights) prior.mean.push_back(std::log(weight));
  const numerics::Maximum top =
      numerics::maximize(likelihood, prior.mean, prior, {.tolerance = 1e-3, .most_steps = 30});

  WeightFit fit{weights_at(top.parameters)};
  const std::vector<double> axes = top.curvature.inverse_factor();
  for (std::size_t axis = 0; axis * size < axes.size(); ++axis) {
    Features& moved = fit.alternatives.emplace_back(fit.weights);
    for (std::size_t k = 0; k < size; ++k) moved[k] *= std::max(0.0, 1 + axes[axis * size + k]);
  }
  return fit;
}

// In expectation each feature keeps a share of itself and takes in a share of the squared move.
Features horizon_weights(const Features& weights, double mean_square, std::size_t steps) {
  using M = Memory<double>;
  constexpr Features kept{1,
                          1 - M::slow_pace,
                          1 - M::medium_pace,
                          1 - M::fast_pace,
                          1 - M::fast_pace,
                          (1 - M::trend_pace) * (1 - M::trend_pace),
                          (1 - M::trend_pace) * (1 - M::trend_pace)};
  constexpr Features taken{
      0, M::slow_pace, M::medium_pace, M::fast_pace, M::fast_pace, 2 * M::trend_pace, 2 * M::trend_pace};
  Features sum{};
  Features ahead = weights;
  for (std::size_t step = 0; step < steps; ++step) {
    const double intake = mean_square * combined(ahead, taken);
    for (std::size_t k = 0; k < sum.size(); ++k) {
      sum[k] += ahead[k];
      ahead[k] = ahead[k] * kept[k] + intake * weights[k];
    }
  }
  return sum;
}

}  // namespace levykit::forecasting
