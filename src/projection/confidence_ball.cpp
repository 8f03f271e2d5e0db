#include "levykit/projection/confidence_ball.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"
#include "levykit/bounds/poisson.hpp"
#include "levykit/projection/projection.hpp"

namespace levykit {
namespace {

/// The most jumps in any cell, from the coefficient of its constant function. None for a basis without those.
std::optional<double> fullest_cell(const Projection& projection) {
  const Basis& basis = projection.basis;
  if (basis.kind != BasisKind::polynomial) return {};
  double most = 0;
  BasisValues at;
  for (const auto& axis : basis.axes) {
    if (axis.singular()) return {};
    for (int cell = 0; cell < basis.cells; ++cell) {
      basis.evaluate(axis.window.sign * axis.magnitude((cell + 0.5) / basis.cells), at);
      most = std::max(most, projection.duration * projection.coefficients[at.first] / at.values.front());
    }
  }
  return most;
}

}  // namespace

std::optional<ConfidenceBall> confidence_ball(const Projection& projection, double delta) {
  bounds::require_share("`--delta`", delta);
  const auto model = std::ranges::find_if(projection.models, [&](const ModelScore& score) {
    return score.cells == projection.cells && score.degree == projection.degree;
  });
  if (model == projection.models.end()) return {};
  const double duration = projection.duration;
  const double sup = model->sup;
  const double estimated_variance = std::max(model->variance, 0.0);
  // In extreme units the squares overflow, which must not cost the user the estimate.
  if (!std::isfinite(1e4 * (estimated_variance * duration + sup * (1 + projection.count)) / std::min(duration, 1.0)))
    return {};

  // V_m and M_m are unknown, so (7.4) bounds each with a tenth of delta. M_m is at most V_m, and at most D_m times the
  // rate of jumps in the fullest cell.
  const double share = delta / projection.models.size();
  const double u = -std::log(share / 10);
  const double variance = poisson_mean_bound(estimated_variance * duration, sup, u) / duration;
  double direction_variance = variance;
  if (const auto count = fullest_cell(projection)) {
    const double cells = 1.0 * projection.cells * projection.basis.axes.size();
    direction_variance = std::min(variance, sup * poisson_mean_bound(*count, 1, u + std::log(cells)) / duration);
  }

  // The squared distance has mean V/T and variance at most (2 M V + D V/T)/T². Both radii rise with V and M, and at
  // their true values the lesser is not random, so taking it costs no probability.
  const double chance = 0.8 * share;
  const double spread = std::sqrt(variance) * std::sqrt(2 * direction_variance + sup / duration);
  const double by_cantelli = std::sqrt((variance + spread * std::sqrt(1 / chance - 1)) / duration);
  const double by_paper = projection_deviation(variance, direction_variance, sup, duration, -std::log(chance));
  return ConfidenceBall{delta, std::min(by_paper, by_cantelli), by_paper, std::sqrt(estimated_variance / duration),
                        std::sqrt(model->norm)};
}

}  // namespace levykit
