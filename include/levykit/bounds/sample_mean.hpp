#pragma once

#include <cstdint>

// Upper bounds on the mean of independent draws from one law on [0, `range`]. Each fails with probability at most
// `delta`. `mean` and `variance` are the sample's, the latter unbiased.

namespace levykit {

/// The largest b in [share, 1] whose Bernoulli divergence kl(share, b) is at most `divergence`, rounded up.
[[nodiscard]] double kl_inverse(double share, double divergence);

/// Hoeffding's bound in its relative entropy form.
[[nodiscard]] double kl_bound(double mean, double range, std::int64_t count, double delta);

/// The empirical Bernstein bound (Maurer & Pontil 2009).
[[nodiscard]] double empirical_bernstein_bound(double mean, double variance, double range, std::int64_t count,
                                               double delta);

/// The lesser of those two, each at `delta`/2.
[[nodiscard]] double holdout_bound(double mean, double variance, double range, std::int64_t count, double delta);

/// A count of draws at which `holdout_bound` is within `gap` of the sample mean, if the sample has this variance.
[[nodiscard]] double holdout_sample_size(double gap, double variance, double range, double delta);

}  // namespace levykit
