#include "levykit/bounds/sample_mean.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"

namespace levykit {
namespace {

void check_sample(double mean, double range, std::int64_t count, double delta) {
  bounds::require_positive("range", range);
  bounds::require_share("delta", delta);
  require(mean >= 0 && mean <= range, "mean is {}; it must be from 0 to the range, {}", mean, range);
  require(count >= 2, "count is {}; it must be 2 or more", count);
}

}  // namespace

double kl_inverse(double share, double divergence) {
  require(share >= 0 && share <= 1, "share is {}; it must be from 0 to 1", share);
  bounds::require_not_negative("divergence", divergence);
  if (share == 0) return -std::expm1(-divergence);
  double low = share;
  double high = 1;
  for (double middle = 0; middle = (low + high) / 2, middle > low && middle < high;) {
    const double rise = middle - share;
    const double kl = (1 - share) * std::log1p(rise / (1 - middle)) - share * std::log1p(rise / share);
    (kl <= divergence ? low : high) = middle;
  }
  return high;
}

double kl_bound(double mean, double range, std::int64_t count, double delta) {
  check_sample(mean, range, count, delta);
  return range * kl_inverse(mean / range, -std::log(delta) / count);
}

double empirical_bernstein_bound(double mean, double variance, double range, std::int64_t count, double delta) {
  check_sample(mean, range, count, delta);
  bounds::require_not_negative("variance", variance);
  const double u = std::log(2 / delta);
  return mean + std::sqrt(2 * variance * u / count) + 7 * range * u / (3 * (count - 1.0));
}

double holdout_bound(double mean, double variance, double range, std::int64_t count, double delta) {
  bounds::require_share("delta", delta);
  return std::min(kl_bound(mean, range, count, delta / 2),
                  empirical_bernstein_bound(mean, variance, range, count, delta / 2));
}

double holdout_sample_size(double gap, double variance, double range, double delta) {
  bounds::require_positive("gap", gap);
  bounds::require_not_negative("variance", variance);
  bounds::require_positive("range", range);
  bounds::require_share("delta", delta);
  const double by_pinsker = std::pow(range / gap, 2) * std::log(2 / delta) / 2;
  const double u = std::log(4 / delta);
  const double root = std::sqrt(2 * variance * u) + std::sqrt(2 * variance * u + 28 * range * u * gap / 3);
  return std::max(2.0, std::ceil(std::min(by_pinsker, 1 + std::pow(root / (2 * gap), 2))));
}

}  // namespace levykit
