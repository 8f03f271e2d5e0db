#include "estimate/triplet.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "estimate/counts.hpp"
#include "model/measure.hpp"
#include "numerics/special.hpp"

namespace levykit::estimation {
namespace {

/// ∫ f dν over a curve's knots.
template <class Function>
double over_knots(const DensityCurve& curve, const Function& f) {
  double sum = 0;
  for (std::size_t i = 1; i < curve.sizes.size(); ++i)
    sum += (curve.rates[i - 1] - curve.rates[i]) * f(std::midpoint(curve.sizes[i - 1], curve.sizes[i]));
  return sum;
}

/// Sizes with their rates, for `Model::listed`.
struct Atoms {
  std::vector<double> sizes;
  std::vector<double> rates;

  /// The jumps with magnitudes above `low` up to `high`; if they are many, those within 1% of each other as one.
  void add(const SizeTail& tail, int sign, double low, double high, double duration) {
    if (tail.beyond(low) <= tail.beyond(high) + 1e-6) return;
    const double ratio = tail.beyond(low) - tail.beyond(high) > 500 ? 1.01 : 1;
    double group_start = 0;
    const auto add_one = [&](double magnitude, double count) {
      if (magnitude <= low || magnitude > high || count <= 0) return;
      if (magnitude > ratio * group_start || magnitude < group_start) {
        group_start = magnitude;
        sizes.push_back(0);
        rates.push_back(0);
      }
      rates.back() += count / duration;
      sizes.back() += (sign * magnitude - sizes.back()) * count / duration / rates.back();
    };
    for (const SizeCell& cell : tail.cells()) add_one(std::midpoint(cell.low, cell.high), cell.count);
    for (auto magnitude = std::ranges::upper_bound(tail.exact, low);
         magnitude != tail.exact.end() && *magnitude <= high; ++magnitude)
      add_one(*magnitude, 1);
  }

  [[nodiscard]] double mean() const { return std::inner_product(sizes.begin(), sizes.end(), rates.begin(), 0.0); }
};

/// Whether the largest jumps to come, not those seen, would decide the mean.
bool is_heavy(const DensityCurve& curve) {
  return !curve.sizes.empty() && !curve.bounded && curve.tail_power + curve.tail_rate * curve.sizes.back() < 2.5;
}

double sum_found(const SizeTail& tail) {
  double sum = std::accumulate(tail.exact.begin(), tail.exact.end(), 0.0);
  for (const SizeCell& cell : tail.cells()) sum += std::midpoint(cell.low, cell.high) * cell.count;
  return sum;
}

}  // namespace

TabulatedSide table_of(const DensityCurve& curve) {
  TabulatedSide table{curve.sizes, curve.log_densities};
  if (!curve.bounded && !curve.sizes.empty()) table.tail = {curve.tail_rate, curve.tail_power};
  return table;
}

Interval remaining_volatility(const Estimate& estimate, Threshold threshold) {
  const Support& support = estimate.support;
  if (support.visibility.thresholds.empty()) return {};
  double squares = 0;
  double fourths = 0;
  const double unit = support.moves.unit;
  for (const VolatilityClass& level : support.moves.classes) {
    double within = 0;
    double own = 0;
    for (int cell = 1 - threshold.cell; cell < threshold.cell; ++cell) {
      const double square = std::pow(level.size(cell) / unit, 2);
      within += level.count(cell);
      own += level.count(cell) * square;
      fourths += level.count(cell) * square * square;
    }
    // A step with a jump has diffusion too.
    squares += within > 0 ? own * level.moves / within : 0;
  }
  // The density has some jumps that the threshold missed at times; they must not count twice.
  double missed = 0;
  for (const SideSupport& side : support.sides)
    missed += over_knots(side.curve,
                         [&](double size) { return std::pow(size / unit, 2) * (1 - support.visibility.at(size)); });
  const double mean = (estimate.drift * estimate.duration / estimate.moves - support.center) / unit;
  const double all = std::max(squares - std::min(mean * mean * estimate.moves, squares / estimate.moves), 0.0);
  missed = std::min(missed * estimate.duration, all);
  const double margin = numerics::normal_95 * std::sqrt(2 * fourths / 3 + missed * missed / 16);
  const auto root = [&](double sum) { return unit * std::sqrt(std::max(sum, 0.0) / estimate.duration); };
  return {root(all - missed), root(all - missed - margin), root(all - missed + margin)};
}

Model whole_triplet(const Estimate& estimate, const Piece& piece) {
  const Support& support = estimate.support;
  const double duration = estimate.duration;
  Atoms outside;
  for (const int sign : {-1, 1}) {
    const SideSupport& side = support.side(sign);
    const DensityCurve& curve = side.curve;
    if (estimate.steps == Steps::coarse && estimate.threshold) break;
    if (curve.sizes.empty()) {
      outside.add(side.without_curve(), sign, 0, HUGE_VAL, duration);
      continue;
    }
    if (curve.bounded) outside.add(side.jumps, sign, 0, std::nextafter(curve.sizes.front(), 0), duration);
    outside.add(side.repeated, sign, curve.bounded ? std::nextafter(curve.sizes.front(), 0) : 0, curve.sizes.back(),
                duration);
    outside.add(side.jumps, sign, curve.sizes.back(), HUGE_VAL, duration);
  }
  const double outside_mean = outside.mean();
  const JumpSample closed = closed_moves(piece);
  for (const int sign : {-1, 1}) outside.add(SizeTail::of(closed, sign), sign, 0, HUGE_VAL, duration);

  const DensityCurve& down = support.sides[0].curve;
  const DensityCurve& up = support.sides[1].curve;
  const bool only_up = estimate.input.kind == Kind::events && down.sizes.empty();
  const double open_mean = estimate.drift - piece.totals.closed_sum / duration - outside_mean;
  Model model = Model::tabulated(table_of(down), table_of(up), estimate.volatility,
                                 only_up ? std::nullopt : std::optional(open_mean));
  if (!estimate.threshold && estimate.rule == Rule::local && estimate.input.kind != Kind::events) {
    // The model stands still between jumps, as the series does.
    model = model::jumps_alone(model, support.center * estimate.moves / duration);
  } else if (!only_up && (is_heavy(down) || is_heavy(up))) {
    // The sample's mean is then no guide. The drift is set so that the moves between jumps are as they were.
    const bool has_mean = std::isfinite(model.mean());
    double drift = estimate.drift - piece.totals.closed_sum / duration;
    for (const Side side : {Side::down, Side::up}) {
      const SideSupport& own = support.side(sign_of(side));
      const double missed =
          over_knots(own.curve, [&](double size) { return size * (1 - support.visibility.at(size)); });
      drift += sign_of(side) *
               (model.moment(side, 1, 0, has_mean ? HUGE_VAL : 1) - missed - sum_found(own.jumps) / duration);
    }
    model = model.with(estimate.volatility, drift);
  }
  if (outside.sizes.empty()) return model;
  const double mean = outside.mean();
  return model + Model::listed(std::move(outside.sizes), std::move(outside.rates), 0, mean);
}

}  // namespace levykit::estimation
