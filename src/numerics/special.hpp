#pragma once

#include <complex>

namespace levykit::numerics {

/// A 95% interval reaches this many standard errors each way.
inline constexpr double normal_95 = 1.959963984540054;

// Outside its domain each function returns NaN, and on overflow infinity.

[[nodiscard]] double normal_density(double x);
[[nodiscard]] double normal_cdf(double x);
[[nodiscard]] double normal_quantile(double probability);
[[nodiscard]] double student_quantile(double degrees, double probability);

/// log |Γ(x)|; unlike std::lgamma, it writes no global.
[[nodiscard]] double log_gamma(double x);
/// log |Γ(z)| for Re z > 0.
[[nodiscard]] double log_abs_gamma(std::complex<double> z);
/// The distribution function of the gamma law with unit scale, its complement and its inverse.
[[nodiscard]] double gamma_cdf(double shape, double x);
[[nodiscard]] double gamma_survival(double shape, double x);
[[nodiscard]] double gamma_quantile(double shape, double probability);

/// exp(x) K_1(x).
[[nodiscard]] double scaled_bessel_k1(double x);

/// exp(z) - 1 and log(1 + z), accurate in both parts near zero.
[[nodiscard]] std::complex<double> expm1(std::complex<double> z);
[[nodiscard]] std::complex<double> log1p(std::complex<double> z);

}  // namespace levykit::numerics
