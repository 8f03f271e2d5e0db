#pragma once

namespace levykit {

/// exp(u - (u + a) log(1 + u/a)): a bound on the chance that a Poisson count of mean `a` exceeds its mean by `u`.
/// It bounds both tails of a Lipschitz function of a process with bounded jumps (Zhang & Tao 2010, eq. 33).
[[nodiscard]] double bennett_tail(double u, double a);

/// Equation (22) of Zhang & Tao (2010) as printed; NaN for u > a, where it is undefined.
/// No guarantee: it is the lower tail of a Poisson count, but a Lipschitz function can reverse the sign.
[[nodiscard]] double published_lower_tail(double u, double a);

}  // namespace levykit
