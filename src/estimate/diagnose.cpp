#include "estimate/diagnose.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "estimate/counts.hpp"
#include "estimate/shared_steps.hpp"
#include "numerics/pareto_tail.hpp"
#include "numerics/special.hpp"

namespace levykit::estimation {
namespace {

/// Counts in three doublings of size give the power of a tempered stable density, free of its tempering.
std::optional<Interval> activity_index(const Estimate& estimate) {
  const Support& support = estimate.support;
  const bool shared = has_shared_steps(estimate);
  const bool coarse = estimate.steps == Steps::coarse && !shared;
  double start = support.visibility.size_seen_for(0.5);
  for (const SideSupport& side : support.sides)
    start = std::max(start, coarse ? 0 : side.jumps.magnitude_with(0.95 * side.jumps.total()));
  if (coarse && !support.sides[0].curve.sizes.empty()) start = support.sides[0].curve.sizes.front();
  std::array<WeightedCount, 4> beyond;
  for (int doubling = 0; doubling < 4; ++doubling) {
    const double size = std::ldexp(start, doubling);
    for (const SideSupport& side : support.sides)
      beyond[doubling] =
          beyond[doubling] +
          (coarse || shared ? WeightedCount::plain(side.curve.rate_beyond(size) * estimate.duration, estimate.duration)
                            : WeightedCount::beyond(side.jumps, side.exposure, estimate.duration, size));
  }
  // A small jump shows only in a step with no larger one.
  const double hiding = shared ? std::exp(std::min(beyond[0].count / estimate.moves, 100.0)) : 1;
  constexpr std::array<double, 3> factors{2, -3, 1};
  double index = 0;
  double variance = 0;
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const double rate = beyond[i].rate - beyond[i + 1].rate;
    if (rate <= 0 || (!coarse && beyond[i].count - beyond[i + 1].count < 3)) return std::nullopt;
    index += factors[i] * std::log2(rate);
    variance += factors[i] * factors[i] * (beyond[i].variance - beyond[i + 1].variance) / (rate * rate);
  }
  // Jumps within a step's diffusion are seen only through the prior, which says nothing of the index.
  const double margin = coarse ? HUGE_VAL
                               : numerics::normal_95 *
                                     std::sqrt(variance * hiding * support.clustering.shape_dispersion + 0.05 * 0.05) /
                                     std::numbers::ln2;
  const auto held = [](double value) { return std::clamp(value, 0.0, 2.0); };
  return Interval{held(index), held(held(index) - margin), held(held(index) + margin)};
}

std::optional<TailFit> tail_fit(const SizeTail& jumps, int sign, double least, double dispersion) {
  constexpr double fewest = 15;
  const double available = std::min(jumps.beyond(least), static_cast<double>(jumps.exact.size()));
  const double wanted = std::min({available - 1, std::max(2.35 * std::sqrt(jumps.total()), fewest), 1000.0});
  if (wanted < fewest) return std::nullopt;
  const double threshold = jumps.exact[jumps.exact.size() - 1 - static_cast<std::size_t>(wanted)];
  std::vector<double> excesses(std::ranges::upper_bound(jumps.exact, threshold), jumps.exact.end());
  const auto count = static_cast<double>(excesses.size());
  if (count < fewest) return std::nullopt;
  for (double& excess : excesses) excess -= threshold;
  const double shape = numerics::fit_pareto_tail(excesses, numerics::Lightest::bounded, 12).shape;
  const double margin = numerics::normal_95 * std::max(1 + shape, 0.5) * std::sqrt(dispersion / count);
  const auto index = [](double value) { return value > 0 ? 1 / value : HUGE_VAL; };
  return TailFit{sign * threshold,
                 count,
                 {shape, shape - margin, shape + margin},
                 {index(shape), index(shape + margin), index(shape - margin)}};
}

std::vector<Sensitivity> sensitivity(const Estimate& estimate, const Piece& piece, Threshold threshold) {
  if (estimate.rule != Rule::local || estimate.support.visibility.thresholds.empty()) return {};
  const Visibility for_long_steps = visibility_of(piece.moves, std::sqrt(Piece::long_step) * piece.long_threshold);
  const double size = for_long_steps.size_seen_for(0.3);
  std::vector<Sensitivity> rows;
  const auto add = [&](std::string setting, const JumpSample& sample) {
    WeightedCount sum;
    for (const int sign : {-1, 1})
      sum = sum + WeightedCount::beyond(SizeTail::of(sample, sign), sample.visibility, estimate.duration, size);
    rows.push_back({std::move(setting), size, sum.interval(estimate.support.clustering.variance_at(size))});
  };
  for (const int change : {0, -1, 1}) {
    const Threshold other{
        std::min(threshold.cell + change * VolatilityClass::cells_per_deviation, VolatilityClass::large_cell)};
    add(fmt::format("threshold {:.1f}", other.deviations()), jumps_beyond(piece, other, estimate.duration, false));
  }
  add(fmt::format("steps {} times as long", Piece::long_step),
      {.cells = piece.long_moves.cells(), .visibility = for_long_steps});
  return rows;
}

std::string range_text(const Interval& interval) {
  return std::isfinite(interval.upper) ? fmt::format("{:.2f} to {:.2f}", interval.lower, interval.upper)
                                       : fmt::format("{:.2f} or more", interval.lower);
}

std::string tail_text(const TailFit& tail) {
  const char* side = tail.threshold < 0 ? "Down" : "Up";
  if (!std::isfinite(tail.index.lower)) return fmt::format("{}: no sign of a power tail.", side);
  if (!std::isfinite(tail.index.upper))
    return fmt::format("{}: no sign of a power tail (index {}).", side, range_text(tail.index));
  const double index = tail.index.value;
  const char* meaning = index <= 1   ? ", so the mean may be infinite"
                        : index <= 2 ? ", so the variance may be infinite"
                                     : "";
  return fmt::format("{}: a power tail of index {:.2f} ({}){}.", side, index, range_text(tail.index), meaning);
}

void add_findings(Estimate& estimate) {
  Diagnostics& found = estimate.diagnostics;
  const auto add = [&](const char* topic, std::string text) { found.findings.push_back({topic, std::move(text)}); };
  if (!found.has_jumps) {
    const char* why = estimate.jump_count == 0 ? "no move passes the threshold"
                                               : "diffusion with moving volatility could give the moves beyond the "
                                                 "threshold (`--steps fine` takes them as jumps)";
    add("Evidence", fmt::format("No clear sign of jumps: {}. Rates have upper limits only.", why));
  }
  if (const auto& index = found.activity_index) {
    const char* meaning = index->upper - index->lower > 1.5 ? "the data cannot tell how small jumps crowd towards zero"
                          : index->lower > 1 ? "small jumps are so many that their sizes have no finite sum"
                          : index->lower > 0
                              ? "ever more jumps at ever smaller sizes"
                              : "small jumps are finitely many, or multiply only as slowly as a gamma process's";
    add("Activity",
        index->upper - index->lower == 2
            ? fmt::format("The Blumenthal-Getoor index could be anything from 0 to 2: {}.", meaning)
            : fmt::format("Blumenthal-Getoor index {:.2f} ({}), if the smallest sizes seen are a guide: {}.",
                          index->value, range_text(*index), meaning));
  }
  std::string tails;
  for (const TailFit& tail : found.tails) tails += (tails.empty() ? "" : " ") + tail_text(tail);
  if (!tails.empty()) add("Tails", tails);
  if (const auto& halves = found.halves) {
    const bool differ = halves->p_value < 0.05;
    const std::string clustering =
        found.widening > 1 ? fmt::format("Jumps cluster, which widens intervals up to {:.1f} times.", found.widening)
        : differ           ? "Too little sign of clustering to widen intervals."
                           : "No sign that jumps cluster.";
    add("Clustering",
        fmt::format("{} The two halves of the sample had {:.0f} and {:.0f}{}.", clustering, halves->first.count,
                    halves->second.count, differ ? ", which differ by more than chance" : ", as chance allows"));
  }
  if (const auto& rows = found.sensitivity; !rows.empty() && rows[0].rate.count >= 3) {
    const auto ratio = [&](std::size_t row) { return rows[row].rate.value / rows[0].rate.value; };
    add("Sensitivity", fmt::format("The rate of large jumps found is {:.2f} and {:.2f} times as high with the "
                                   "threshold a deviation lower and higher, and {:.2f} times with {}.",
                                   ratio(1), ratio(2), ratio(3), rows[3].setting));
  }
}

}  // namespace

void diagnose(Estimate& estimate, const Piece& piece, Threshold threshold) {
  const Support& support = estimate.support;
  Diagnostics& found = estimate.diagnostics;
  found.has_jumps = estimate.steps == Steps::coarse ? !estimate.seen.empty() : estimate.jump_count > 0;
  found.dispersion = support.clustering.dispersion;
  found.widening = std::sqrt(found.dispersion);
  if (found.has_jumps) found.activity_index = activity_index(estimate);
  for (const int sign : {-1, 1}) {
    const auto tail = tail_fit(support.side(sign).jumps, sign, support.visibility.size_seen_for(0.5),
                               support.clustering.shape_dispersion);
    if (tail) found.tails.push_back(*tail);
  }
  found.sensitivity = sensitivity(estimate, piece, threshold);
  add_findings(estimate);
}

}  // namespace levykit::estimation
