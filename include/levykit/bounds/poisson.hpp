#pragma once

#include <optional>

// Concentration inequalities for a Poisson process N with mean measure mu (Figueroa-López & Houdré 2006, section 7).
// Each holds with probability at least 1 - exp(-u). Without `epsilon`, the one that gives the least bound is taken.

namespace levykit {

/// (7.3): the integral of f against N - mu is at most this. `norm` is f's norm in L2(mu), and `sup` its largest size.
[[nodiscard]] double poisson_deviation(double norm, double sup, double u);

/// (7.4): for 0 <= f <= `sup`, the integral of f against mu is at most this. `observed` is its integral against N.
/// One event gives the bound for every epsilon, so epsilon may depend on `observed`.
[[nodiscard]] double poisson_mean_bound(double observed, double sup, double u, std::optional<double> epsilon = {});

/// (7.7): the distance from a projection estimate to the projection of the true density is at most this.
/// `variance` is V_m, `direction_variance` is M_m of (7.20), `sup_squares` is D_m and `duration` is T.
[[nodiscard]] double projection_deviation(double variance, double direction_variance, double sup_squares,
                                          double duration, double u, std::optional<double> epsilon = {});

}  // namespace levykit
