#include <algorithm>

#include "bounds/arguments.hpp"
#include "levykit/bounds/bennett.hpp"
#include "numerics/roots.hpp"
#include "numerics/size_at_level.hpp"
#include "pac/levels.hpp"
#include "pac/paper_constants.hpp"

namespace levykit::pac {
namespace {

constexpr double infinity = Model::unbounded;

void check(const PublishedOptions& options) {
  if (options.alpha) bounds::require_positive("`--alpha`", *options.alpha);
  bounds::require_not_negative("`--eta`", options.eta);
  if (options.b) bounds::require_positive("`--b`", *options.b);
  if (options.c) bounds::require_positive("`--c`", *options.c);
  require(options.c || !options.b, "`--b` needs `--c`");
  require(options.delta_l > 0 && options.delta_l <= 1, "`--delta-l` is {}; it must be above 0 and at most 1",
          options.delta_l);
}

/// The first term of (24) at one root, in units of lambda.
struct FirstTerm {
  double root = 0;
  double c = 0;
  TailConstants constants;
  double u = infinity;  ///< b/lambda.

  [[nodiscard]] double value() const { return (u + c * constants.k) * root; }
};

/// With the least b for which (25) is `delta`, if there is one.
FirstTerm first_term(const ProcessNorms& process, const TailConstants& global, double root, double time, double delta) {
  FirstTerm term{root, time * process.small_variance(root) / (root * root),
                 std::isfinite(global.k) ? global : local_constants(process, root)};
  const double left = delta - term.constants.a * term.c;
  if (left > 0) term.u = numerics::size_at_level([&](double u) { return bennett_tail(u, term.c); }, left).value_or(0);
  return term;
}

std::optional<FirstTerm> least_first_term(const ProcessNorms& process, const TailConstants& global, double time,
                                          double delta) {
  const auto c0 = c0_of(process, time);
  if (!c0) return {};
  const auto at = [&](double log_ratio) { return first_term(process, global, *c0 * std::exp(log_ratio), time, delta); };
  const auto value = [&](double log_ratio) { return std::fmin(at(log_ratio).value(), 1e300); };
  double best = 0;
  double least = infinity;
  for (int i = -20; i <= 120; ++i)
    if (const double tried = value(i / 4.0); tried < least) std::tie(best, least) = std::pair(i / 4.0, tried);
  const numerics::Minimum refined = numerics::find_minimum(value, best - 0.25, best + 0.25, 16);
  return at(refined.value < least ? refined.at : best);
}

/// The mean of h_1 over increasing durations.
std::optional<double> mean_h1(const ProcessNorms& process, std::span<const double> durations) {
  double mean = 0;
  for (const TimeGroup& group : group_times(durations, 0, 128)) {
    if (group.mean == 0) continue;
    const auto root = h_roots(process, 1, group.mean).first;
    if (!root) return {};
    mean += group.share * *root;
  }
  return mean;
}

}  // namespace

PublishedBound published_bound(const VectorModel& model, const ProcessNorms& process, std::span<const double> times,
                               double at, double lipschitz, double delta, const PublishedOptions& options) {
  check(options);
  require(at > 0, "`--as-published` needs `--at` above 0");
  const TailConstants global = global_constants(process);
  PublishedBound result{.lambda = 2 * options.alpha.value_or(lipschitz) + 6 * options.eta,
                        .assumptions = assumptions_of(process, global)};
  std::vector<double> apart(times.size());
  std::ranges::transform(times, apart.begin(), [&](double time) { return std::abs(time - at); });
  const auto later = apart.begin() + (std::ranges::upper_bound(times, at) - times.begin());
  std::reverse(apart.begin(), later);
  std::ranges::inplace_merge(apart, later);
  result.mean = lipschitz * mean_distance(model, process, apart, 0, MeanRule::exact).mean;

  const double budget = delta - (1 - options.delta_l);
  std::optional<FirstTerm> term;
  if (options.c) {
    const Roots roots = h_roots(process, *options.c, at);
    if (const auto root = std::isfinite(global.k) ? roots.first : roots.last)
      term = first_term(process, global, *root, at, budget);
    if (term && options.b) term->u = *options.b / result.lambda;
  } else {
    term = least_first_term(process, global, at, budget);
  }
  if (!term) return result;
  require(std::isfinite(term->value()),
          "no b makes the published bound claim `--delta` {}: lower `--c`, raise `--delta-l`, or give `--b`", delta);
  result.b = result.lambda * term->u;
  result.c = term->c;
  result.root = term->root;
  result.k = term->constants.k;
  result.a = term->constants.a;
  result.claimed_delta = 1 - options.delta_l + term->constants.a * term->c + bennett_tail(term->u, term->c);
  result.value = result.lambda * term->value() + result.mean;
  if (const auto h1 = mean_h1(process, apart))
    result.corollary = result.lambda * term->value() + lipschitz * (process.symmetric ? 5.0 / 4 : 17.0 / 8) * *h1;
  return result;
}

}  // namespace levykit::pac
