#pragma once

#include <span>

namespace levykit::numerics {

/// A generalized Pareto law.
struct ParetoTail {
  double shape = 0;
  double scale = 0;
};

enum class Lightest { bounded, exponential };

/// Maximum likelihood for positive excesses, through the profile in shape over scale (Grimshaw 1993). `bits` are those
/// of `find_minimum`.
[[nodiscard]] ParetoTail fit_pareto_tail(std::span<const double> excesses, Lightest lightest, int bits);

}  // namespace levykit::numerics
