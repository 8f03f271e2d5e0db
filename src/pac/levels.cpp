#include "pac/levels.hpp"

#include <algorithm>
#include <cmath>

#include "pac/absolute_mean.hpp"
#include "pac/deviation.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {
namespace {

/// The interval before time k moves the share w = (N - k + 1)/N of the sample. Intervals of nearly equal w are joined
/// under the largest, which stays valid because (e^x - 1 - x)/x² increases.
std::vector<Exposure> exposures_of(std::span<const double> times, bool symmetric) {
  const double share = 1.0 / times.size();
  const double all_weighted_time = mean_of(times);
  double weighted_time = 0;
  std::vector<Exposure> exposures;
  for (std::size_t k = 0; k < times.size();) {
    const double ratio = weighted_time < 0.98 * all_weighted_time ? 0.93 : 0.4;
    Exposure exposure{.weight = (times.size() - k) * share};
    const auto left = static_cast<std::size_t>(ratio * (times.size() - k));
    for (const std::size_t end = times.size() - left; k < end; ++k) {
      const double length = times[k] - (k == 0 ? 0 : times[k - 1]);
      const double weight = static_cast<std::int64_t>(times.size() - k) * share;
      exposure.time += length;
      exposure.shift_time += length * weight;
      exposure.squared_time += length * weight * weight;
    }
    weighted_time += exposure.shift_time;
    if (symmetric) exposure.shift_time = 0;
    if (exposure.time > 0) exposures.push_back(exposure);
  }
  return exposures;
}

/// The mean lemma is concave in time, so a group's mean time bounds the group.
double mean_by_lemma(const ProcessNorms& process, std::span<const double> times, double at, std::size_t groups) {
  double mean = 0;
  for (const TimeGroup& group : group_times(times, at, groups))
    mean += group.share * process.mean_norm_bound(at + group.mean);
  if (process.mean == 0) return mean;
  double apart = 0;
  for (const double time : times) apart += std::abs(time - at);
  return mean + process.mean * apart / times.size();
}

double mean_by_inversion(const Model& model, std::span<const double> times, double at) {
  const double drift = model.mean();
  const double shortest = at > 0 ? at + times.front() : *std::ranges::upper_bound(times, 0.0);
  const AbsoluteMean absolute_mean(model, shortest, at + times.back(), std::abs(drift) * (at + times.back()));
  double mean = 0;
  for (const TimeGroup& group : group_times(times, at, 256)) {
    if (at + group.last == 0) continue;
    if (drift == 0) {
      // The mean rises with time, and is concave in it for a symmetric process.
      mean += group.share * absolute_mean(model.is_symmetric() ? group.mean : group.last, at, 0);
      continue;
    }
    // It is convex in the offset, so the chord between the group's ends lies above it.
    const double late = group.last > group.first ? (group.mean - group.first) / (group.last - group.first) : 1;
    mean += group.share * late * absolute_mean(group.last, at, drift * (group.last - at));
    if (late < 1) mean += group.share * (1 - late) * absolute_mean(group.last, at, drift * (group.first - at));
  }
  return mean;
}

}  // namespace

std::vector<TimeGroup> group_times(std::span<const double> times, double origin, std::size_t most) {
  double ratio = 1;
  if (times.size() > most && origin + times.back() > 0) {
    const double shortest = origin > 0 ? origin + times.front() : *std::ranges::upper_bound(times, 0.0);
    ratio = std::exp((std::log(origin + times.back()) - std::log(shortest)) / most);
  }
  std::vector<TimeGroup> groups;
  for (auto first = times.begin(); first != times.end();) {
    const auto end = std::upper_bound(first, times.end(), *first + (ratio - 1) * (origin + *first));
    const std::span run(first, end);
    groups.push_back({run.front(), run.back(), std::clamp(mean_of(run), run.front(), run.back()),
                      static_cast<double>(run.size()) / times.size()});
    first = end;
  }
  return groups;
}

BoundTerms mean_distance(const VectorModel& model, const ProcessNorms& process, std::span<const double> times,
                         double at, MeanRule rule) {
  const auto real = as_real(model);
  const bool is_random = at + times.back() > 0 && (process.has_jumps() || process.gaussian_trace > 0);
  if (!real || rule == MeanRule::lemma || !is_random) return {.mean = mean_by_lemma(process, times, at, 64)};
  // Where the law has atoms the inversion gives only an upper bound, and the lemma may give a lower one.
  const double by_inversion = mean_by_inversion(*real, times, at);
  const double by_lemma = mean_by_lemma(process, times, at, 6);
  return by_inversion <= by_lemma ? BoundTerms{.mean = by_inversion, .exact_means = true}
                                  : BoundTerms{.mean = by_lemma};
}

BoundTerms level_terms(const VectorModel& model, const ProcessNorms& process, std::span<const double> times, double at,
                       double delta, const BoundTuning& tuning) {
  BoundTerms terms = deviation_terms(process, exposures_of(times, process.symmetric), delta, tuning);
  const BoundTerms distance = mean_distance(model, process, times, at, tuning.means);
  terms.mean = distance.mean;
  terms.exact_means = distance.exact_means;
  return terms;
}

}  // namespace levykit::pac
