#pragma once

#include <cmath>
#include <compare>
#include <span>
#include <vector>

#include "numerics/scoring.hpp"

namespace levykit::likelihood {

/// A local term of a log density, placed by cell: a step up to a new level, or a bump.
struct Feature {
  static constexpr int step = -1;
  static constexpr int bump_widths = 18;
  static constexpr double height_precision = 1;

  int width = step;  ///< For a bump, which of the widths.
  int place = 0;

  auto operator<=>(const Feature&) const = default;

  void append_column(std::size_t length, std::vector<double>& columns) const;
  /// Those of its kind that differ a little in place or width.
  [[nodiscard]] std::vector<Feature> neighbours(std::size_t length) const;
  /// The log prior odds of having just this one.
  [[nodiscard]] double log_prior(std::size_t length) const;
};

struct Proposal {
  Feature feature;
  double log_gain = -HUGE_VAL;  ///< In evidence, prior odds included, as the score test foresees it.
};

/// The likeliest step and bump to add to a Poisson fit with these columns and expected counts.
[[nodiscard]] std::vector<Proposal> propose(std::span<const double> counts, std::span<const double> means,
                                            const double* columns, const numerics::Maximum& fit);

}  // namespace levykit::likelihood
