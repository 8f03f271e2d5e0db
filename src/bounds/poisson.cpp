#include "levykit/bounds/poisson.hpp"

#include "bounds/arguments.hpp"

namespace levykit {
namespace {

using bounds::require_not_negative;
using bounds::require_positive;

/// rising * epsilon + falling / epsilon, at the given epsilon or else at the best.
double balance(double rising, double falling, std::optional<double> epsilon) {
  if (!epsilon) return 2 * std::sqrt(rising) * std::sqrt(falling);
  require_positive("epsilon", *epsilon);
  return rising * *epsilon + falling / *epsilon;
}

}  // namespace

double poisson_deviation(double norm, double sup, double u) {
  require_not_negative("norm", norm);
  require_not_negative("sup", sup);
  require_positive("u", u);
  return norm * std::sqrt(2 * u) + sup * u / 3;
}

double poisson_mean_bound(double observed, double sup, double u, std::optional<double> epsilon) {
  require_not_negative("observed", observed);
  require_not_negative("sup", sup);
  require_positive("u", u);
  // (1 + e)(observed + (1/(2e) + 5/6) sup u), multiplied out.
  const double level = observed + 5 * sup * u / 6;
  return level + sup * u / 2 + balance(level, sup * u / 2, epsilon);
}

double projection_deviation(double variance, double direction_variance, double sup_squares, double duration, double u,
                            std::optional<double> epsilon) {
  require_not_negative("variance", variance);
  require_not_negative("direction_variance", direction_variance);
  require_not_negative("sup_squares", sup_squares);
  require_positive("duration", duration);
  require_positive("u", u);
  const double typical = std::sqrt(variance);
  const double one_jump = std::sqrt(sup_squares / duration) * u;
  return (typical + std::sqrt(12 * direction_variance * u) + 1.25 * one_jump +
          balance(typical, 32 * one_jump, epsilon)) /
         std::sqrt(duration);
}

}  // namespace levykit
