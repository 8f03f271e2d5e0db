#pragma once

#include <span>

#include "levykit/pac/bound.hpp"
#include "pac/process_norms.hpp"

namespace levykit::pac {

/// A run of nearly equal times.
struct TimeGroup {
  double first = 0;
  double last = 0;
  double mean = 0;
  double share = 0;  ///< Of all the times.
};

/// At most about `most` runs of these increasing times, each narrow on the scale of `origin` + time.
/// If the times are no more than that, only equal ones are joined.
[[nodiscard]] std::vector<TimeGroup> group_times(std::span<const double> times, double origin, std::size_t most);

/// A bound on the average of E|Z_{t_n} - Z'_at| over increasing times, for an independent copy Z'.
/// Returns it as `mean`, with `exact_means` set.
[[nodiscard]] BoundTerms mean_distance(const VectorModel& model, const ProcessNorms& process,
                                       std::span<const double> times, double at, MeanRule rule);

/// Theorem B for a Lipschitz constant of 1 and increasing times.
[[nodiscard]] BoundTerms level_terms(const VectorModel& model, const ProcessNorms& process,
                                     std::span<const double> times, double at, double delta, const BoundTuning& tuning);

/// Theorem 3.2 and Corollary 3.4 of Zhang & Tao (2010) as printed.
[[nodiscard]] PublishedBound published_bound(const VectorModel& model, const ProcessNorms& process,
                                             std::span<const double> times, double at, double lipschitz, double delta,
                                             const PublishedOptions& options);

}  // namespace levykit::pac
