#include "levykit/pac/quantities.hpp"

#include "bounds/arguments.hpp"
#include "levykit/bounds/bennett.hpp"
#include "pac/absolute_mean.hpp"
#include "pac/paper_constants.hpp"

namespace levykit {
namespace {

void check(const QuantitiesOptions& options) {
  bounds::require_positive("`--at`", options.at);
  bounds::require_not_negative("`--other-time`", options.other_time);
  bounds::require_positive("`--c`", options.c);
  bounds::require_positive("`--lipschitz`", options.lipschitz);
  if (options.size) bounds::require_positive("`--size`", *options.size);
  if (options.excess) bounds::require_positive("`--excess`", *options.excess);
}

/// The lemmas that hold for a process without a Gaussian part.
void add_pure_jump_lemmas(const pac::ProcessNorms& process, Quantities& result) {
  const QuantitiesOptions& options = result.options;
  const double size = *options.size;
  const double excess = *options.excess;
  result.mean_norm_range = {{*result.c0 / 4, *result.c0 * (process.symmetric ? 5.0 / 4 : 17.0 / 8)}};
  result.truncated_tail = {
      excess + options.lipschitz * options.at * result.large_mean,
      options.at * result.tail_rate +
          bennett_tail(excess / (options.lipschitz * size), options.at * result.small_variance / (size * size))};
  const double largest = process.jumps.largest_jump();
  if (std::isinf(largest)) return;
  const double u = excess / (options.lipschitz * largest);
  const double rate = process.small_variance(Model::unbounded) / (largest * largest);
  result.bounded_jump_tail = {excess, bennett_tail(u, options.at * rate)};
  // The absolute value in (34) needs both tails at both times.
  result.two_time_tail = {2 * excess,
                          2 * (result.bounded_jump_tail->chance + bennett_tail(u, options.other_time * rate))};
  if (const double printed = published_lower_tail(u, options.other_time * rate);
      result.published && !std::isnan(printed))
    result.published->lower_tail = printed;
}

}  // namespace

Quantities quantities(const VectorModel& model, const QuantitiesOptions& options) {
  check(options);
  const pac::ProcessNorms process = pac::norms_of(model);
  Quantities result{.model = pac::describe(model), .options = options};
  const double time = options.at;
  result.c0 = pac::c0_of(process, time);
  const double size = result.options.size.emplace(options.size.value_or(result.c0.value_or(1)));
  result.options.excess = options.excess.value_or(3 * options.lipschitz * result.c0.value_or(1));
  result.small_variance = process.small_variance(size);
  result.large_mean = process.large_mean(size);
  result.tail_rate = process.tail_rate(size);
  const pac::TailConstants local = pac::local_constants(process, size);
  result.local_k = local.k;
  result.local_a = local.a;
  const pac::Roots roots = pac::h_roots(process, options.c, time);
  result.first_root = roots.first;
  result.last_root = roots.last;

  const pac::TailConstants global = pac::global_constants(process);
  result.constants_are_proved = global.are_proved;
  result.assumptions = pac::assumptions_of(process, global);
  if (std::isfinite(global.a)) result.global_a = global.a;
  if (options.as_published) result.published.emplace();
  if (std::isfinite(global.k)) {
    result.global_k = global.k;
    const auto low = pac::h_roots(process, 1, time).first;
    const auto high = pac::h_roots(process, 1 / (1 + global.k), time).first;
    if (low && high) result.c0_range = {{*low, *high}};
    if (result.published) std::tie(result.published->c0_at_least, result.published->c0_at_most) = std::pair(high, low);
  }

  result.mean_norm_bound = process.mean_norm_bound(time);
  if (const auto real = pac::as_real(model); real && result.mean_norm_bound > 0)
    result.mean_norm = std::min(result.mean_norm_bound, pac::AbsoluteMean(*real, time, time, 0)(time, 0, 0));
  const double apart = std::abs(time - options.other_time);
  result.gap_change = options.lipschitz * (process.mean_norm_bound(apart) + process.mean * apart);
  if (result.c0 && process.gaussian_trace == 0) add_pure_jump_lemmas(process, result);
  return result;
}

}  // namespace levykit
