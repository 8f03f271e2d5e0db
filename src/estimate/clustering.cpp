#include "estimate/clustering.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "estimate/counts.hpp"
#include "numerics/special.hpp"

namespace levykit::estimation {
namespace {

constexpr std::size_t most_blocks = 20;
constexpr double fewest_jumps = 16;

/// Blocks with about equal time observed, and each one's share of it.
struct Blocks {
  std::vector<double> ends;
  std::vector<double> shares;

  Blocks(const Estimate& estimate, std::size_t count) {
    if (estimate.trace.empty()) {
      for (std::size_t b = 1; b <= count; ++b)
        ends.push_back(
            std::lerp(estimate.input.first.time.value, estimate.input.last.time.value, static_cast<double>(b) / count));
      shares.assign(count, 1.0 / count);
    }
    double steps = 0;
    for (const TracePoint& point : estimate.trace) steps += point.steps;
    double passed = 0;
    for (const TracePoint& point : estimate.trace) {
      if (passed * count >= steps * ends.size()) ends.push_back(0), shares.push_back(0);
      ends.back() = point.time.value;
      shares.back() += point.steps / steps;
      passed += point.steps;
    }
    ends.back() = HUGE_VAL;
  }

  /// For each of the increasing magnitudes, the jumps from there up in each block.
  template <std::size_t levels>
  [[nodiscard]] std::array<std::vector<double>, levels> count(const std::vector<Jump>& jumps,
                                                              const std::array<double, levels>& magnitudes) const {
    std::array<std::vector<double>, levels> counts;
    auto jump = jumps.begin();
    for (const double end : ends) {
      std::array<int, levels> in_block{};
      for (; jump != jumps.end() && jump->time.value <= end; ++jump)
        for (std::size_t level = 0; level < levels; ++level)
          in_block[level] += std::abs(jump->size) >= magnitudes[level] ? 1 : 0;
      for (std::size_t level = 0; level < levels; ++level) counts[level].push_back(in_block[level]);
    }
    return counts;
  }
};

double sum_of(std::span<const double> numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

/// Pearson's statistic for counts that should be in proportion to the weights.
double pearson(std::span<const double> counts, std::span<const double> weights) {
  const double ratio = sum_of(counts) / sum_of(weights);
  double statistic = 0;
  for (std::size_t b = 0; b < counts.size(); ++b)
    if (ratio * weights[b] > 0) statistic += std::pow(counts[b] - ratio * weights[b], 2) / (ratio * weights[b]);
  return statistic;
}

bool clearly_above_one(double dispersion, double degrees) { return dispersion > 1 + 3 * std::sqrt(2 / degrees); }

/// A variance from few blocks is itself uncertain, as in Student's interval.
double student_factor(double degrees) { return std::pow(1 + 1.21 / degrees + 1.5 / (degrees * degrees), 2); }

/// The magnitude beyond which both sides together have about this many jumps.
double magnitude_with(const Support& support, double count) {
  const double down = support.sides[0].jumps.total();
  const double up = support.sides[1].jumps.total();
  return support.sides[up > down ? 1 : 0].jumps.magnitude_with(count * std::max(down, up) / (down + up));
}

double listed_beyond(const Estimate& estimate, double least) {
  return std::min(estimate.support.sides[0].jumps.beyond(least) + estimate.support.sides[1].jumps.beyond(least),
                  static_cast<double>(estimate.jumps.size()));
}

}  // namespace

Clustering measure_clustering(const Estimate& estimate, double least) {
  const double all = listed_beyond(estimate, least);
  if (all < fewest_jumps || estimate.input.first.time.value == estimate.input.last.time.value) return {};
  const Blocks blocks(estimate, std::clamp(static_cast<std::size_t>(all / 2), most_blocks / 2, most_blocks));
  const double degrees = static_cast<double>(blocks.ends.size()) - 1;
  if (degrees < 3) return {};
  const auto from = [&](double share) { return std::max(least, magnitude_with(estimate.support, share * all)); };
  const std::array magnitudes{least, from(0.6), from(0.3), from(0.1)};
  const auto counts = blocks.count(estimate.jumps, magnitudes);

  Clustering clustering;
  // A factor common to all sizes gives a count the dispersion 1 + count times that factor's relative variance.
  double variance = 0;
  for (std::size_t level = 0; level < magnitudes.size(); ++level) {
    const double total = sum_of(counts[level]);
    if (total < fewest_jumps) break;
    const double dispersion = pearson(counts[level], blocks.shares) / degrees;
    if (level > 0 && !clearly_above_one(dispersion / (1 + variance * total), degrees)) continue;
    // Chance alone gives a little dispersion half the time, and that should not widen an exact interval.
    if (dispersion > 1 + std::sqrt(2 / degrees)) variance = (dispersion - 1) / total;
    clustering.sizes.push_back(level == 0 ? 0 : magnitudes[level]);
    clustering.variances.push_back(variance * student_factor(degrees));
  }
  if (!clustering.variances.empty()) clustering.dispersion = 1 + clustering.variances[0] * sum_of(counts[0]);

  double statistic = 0;
  double classes = 0;
  for (std::size_t level = 0; level < magnitudes.size(); ++level) {
    std::vector<double> within = counts[level];
    for (std::size_t b = 0; b < within.size() && level + 1 < magnitudes.size(); ++b) within[b] -= counts[level + 1][b];
    statistic += pearson(within, counts[0]);
    classes += sum_of(within) > 0 ? 1 : 0;
  }
  const double shape_degrees = degrees * (classes - 1);
  if (shape_degrees > 0 && all > 10 * degrees && clearly_above_one(statistic / shape_degrees, shape_degrees))
    clustering.shape_dispersion = statistic / shape_degrees;
  return clustering;
}

std::optional<Halves> compare_halves(const Estimate& estimate, double least) {
  const double all = listed_beyond(estimate, least);
  if (all < fewest_jumps / 2 || estimate.input.first.time.value == estimate.input.last.time.value) return std::nullopt;
  const Blocks blocks(estimate, most_blocks);
  const std::size_t size = blocks.ends.size();
  if (size < 4) return std::nullopt;
  const std::vector<double> counts = blocks.count(estimate.jumps, std::array{least})[0];
  const auto half = [&](const std::vector<double>& column, int which) {
    return which == 0 ? std::span(column).first(size / 2) : std::span(column).subspan(size / 2);
  };
  const double dispersion = std::max(
      1.0, (pearson(half(counts, 0), half(blocks.shares, 0)) + pearson(half(counts, 1), half(blocks.shares, 1))) /
               (static_cast<double>(size) - 2));
  const auto rate = [&](int which) {
    const double count = sum_of(half(counts, which));
    return WeightedCount::plain(count, estimate.duration * sum_of(half(blocks.shares, which)))
        .interval((dispersion - 1) / std::max(count, 1.0));
  };
  const double total = sum_of(counts);
  const double share = sum_of(half(blocks.shares, 0));
  const double score = (sum_of(half(counts, 0)) - share * total) / std::sqrt(dispersion * total * share * (1 - share));
  return Halves{rate(0), rate(1), total > 0 ? 2 * numerics::normal_cdf(-std::abs(score)) : 1};
}

double move_clustering(const Estimate& estimate, double size, double count) {
  if (estimate.trace.size() < 2 * most_blocks || count < fewest_jumps || estimate.threshold == std::nullopt) return 0;
  // The pooled scores say how many such moves each stretch's volatility leads one to expect.
  constexpr int large = VolatilityClass::large_cell;
  std::array<double, large + 1> beyond{};
  for (const VolatilityClass& level : estimate.support.moves.classes)
    for (int cell = 1; cell < large; ++cell) beyond[cell] += level.count(size < 0 ? -cell : cell);
  for (int cell = large; cell-- > 0;) beyond[cell] += beyond[cell + 1];
  const Blocks blocks(estimate, most_blocks);
  std::vector<double> expected(blocks.ends.size());
  std::size_t block = 0;
  for (const TracePoint& point : estimate.trace) {
    while (point.time.value > blocks.ends[block]) ++block;
    const double cell =
        std::min<double>(large, VolatilityClass::cells_per_deviation * std::abs(size) / point.local_volatility);
    expected[block] += point.steps / estimate.moves * beyond[static_cast<int>(cell)];
  }
  const double total = sum_of(expected);
  const double degrees = static_cast<double>(expected.size()) - 1;
  const double excess = pearson(expected, blocks.shares) / degrees;
  return excess > 1 ? excess * student_factor(degrees) * std::min(total, count) / (count * count) : 0;
}

}  // namespace levykit::estimation
