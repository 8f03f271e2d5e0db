#pragma once

#include <algorithm>

#include "levykit/pac/loss.hpp"

namespace levykit::pac {

/// Each loss in one form: the greatest a r - curvature a^2/2 over slopes a from `low` to `high`.
struct LossFunction {
  double low = -1;
  double high = 1;
  double curvature = 0;

  [[nodiscard]] double operator()(double residual) const {
    if (curvature == 0) return std::max(low * residual, high * residual);
    const double slope = std::clamp(residual / curvature, low, high);
    return slope * (residual - curvature * slope / 2);
  }
  [[nodiscard]] double lipschitz() const { return std::max(-low, high); }
};

/// Refuses options that are out of range or belong to another loss.
void check_loss(const LossOptions& options);

/// A Huber loss must have its knee by now.
[[nodiscard]] LossFunction loss_function(const LossOptions& options);

}  // namespace levykit::pac
