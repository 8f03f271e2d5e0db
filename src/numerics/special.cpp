#include "numerics/special.hpp"

#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <numbers>

namespace levykit::numerics {
namespace {

namespace math = boost::math;
namespace policies = math::policies;
using std::numbers::pi;
using std::numbers::sqrt2;

constexpr policies::policy<policies::promote_double<false>, policies::domain_error<policies::ignore_error>,
                           policies::pole_error<policies::ignore_error>,
                           policies::overflow_error<policies::ignore_error>,
                           policies::evaluation_error<policies::ignore_error>>
    quiet;

/// exp(x) K_order(x) for x far above order² (Abramowitz & Stegun 9.7.2).
double scaled_bessel_k_far(double order, double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; k < 30 && std::abs(term) > 1e-17; ++k)
    sum += term *= (4 * order * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
  return std::sqrt(pi / (2 * x)) * sum;
}

}  // namespace

double normal_density(double x) { return std::exp(-x * x / 2) * std::numbers::inv_sqrtpi / sqrt2; }
double normal_cdf(double x) { return std::erfc(-x / sqrt2) / 2; }
double normal_quantile(double probability) { return -sqrt2 * math::erfc_inv(2 * probability, quiet); }

double student_quantile(double degrees, double probability) {
  double rest = 0;
  const double share = math::ibeta_inv(degrees / 2, 0.5, 2 * std::min(probability, 1 - probability), &rest, quiet);
  return std::copysign(std::sqrt(degrees * rest / share), probability - 0.5);
}

double log_gamma(double x) { return math::lgamma(x, quiet); }

// Stirling's series, after the recurrence has moved z far enough from zero.
double log_abs_gamma(std::complex<double> z) {
  double product = 1;
  for (; std::norm(z) < 144; z += 1) product *= std::norm(z);
  const std::complex<double> r = std::conj(z) / std::norm(z);
  const std::complex<double> s = r * r;
  const auto series = r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188.0))));
  return (z.real() - 0.5) * std::log(std::norm(z)) / 2 - z.imag() * std::arg(z) - z.real() + series.real() +
         std::log(2 * pi / product) / 2;
}

double gamma_cdf(double shape, double x) { return math::gamma_p(shape, x, quiet); }
double gamma_survival(double shape, double x) { return math::gamma_q(shape, x, quiet); }
double gamma_quantile(double shape, double probability) { return math::gamma_p_inv(shape, probability, quiet); }

double scaled_bessel_k1(double x) {
  return x > 50 ? scaled_bessel_k_far(1, x) : std::exp(x) * math::cyl_bessel_k(1, x, quiet);
}

std::complex<double> expm1(std::complex<double> z) {
  const double sine = std::sin(z.imag() / 2);
  const double cosine = std::cos(z.imag() / 2);
  const double growth = std::expm1(z.real());
  return {growth - 2 * sine * sine * (1 + growth), 2 * sine * cosine * (1 + growth)};
}

std::complex<double> log1p(std::complex<double> z) {
  const double magnitude =
      std::norm(z) < 0.25 ? std::log1p(2 * z.real() + std::norm(z)) / 2 : std::log(std::hypot(1 + z.real(), z.imag()));
  return {magnitude, std::atan2(z.imag(), 1 + z.real())};
}

}  // namespace levykit::numerics
