#include "numerics/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/kernels.hpp"

namespace levykit::numerics {
namespace {

double penalty(std::span<const double> parameters, const Prior& prior) {
  double sum = 0;
  for (std::size_t i = 0; i < prior.precision.size(); ++i)
    sum += prior.precision[i] * (parameters[i] - prior.mean[i]) * (parameters[i] - prior.mean[i]);
  return sum / 2;
}

/// Factors the curvature with Marquardt's damping, raised until that succeeds. False if none does.
bool factor(const Score& score, const Prior& prior, double& damping, std::vector<double>& matrix, Cholesky& curvature) {
  const std::size_t size = score.gradient.size();
  while (damping < 1e12) {
    matrix = score.information;
    for (std::size_t i = 0; i < size; ++i) {
      double& diagonal = matrix[i * (size + 1)];
      if (!prior.precision.empty()) diagonal += prior.precision[i];
      diagonal += damping * (diagonal > 0 ? diagonal : 1);
    }
    if (curvature.factor(matrix, size)) return true;
    damping = std::max(1e-10, 100 * damping);
  }
  return false;
}

}  // namespace

Maximum maximize(const Likelihood& likelihood, std::vector<double> start, const Prior& prior,
                 const ScoringLimits& limits) {
  constexpr int most_shortenings = 14;
  const std::size_t size = start.size();
  Score trial_score{0, std::vector<double>(size), std::vector<double>(size * size)};
  Maximum best{.parameters = std::move(start), .score = trial_score, .log_evidence = -HUGE_VAL, .evaluations = 1};
  likelihood(best.parameters, best.score);
  double objective = best.score.log_likelihood - penalty(best.parameters, prior);
  if (!std::isfinite(objective)) return best;

  std::vector<double> matrix;
  std::vector<double> slope;
  std::vector<double> step;
  std::vector<double> trial(size);
  double promise = 0;
  for (int steps = 0;; ++steps) {
    double damping = 0;
    if (!factor(best.score, prior, damping, matrix, best.curvature)) return best;
    best.singular = damping > 0;
    slope = best.score.gradient;
    for (std::size_t i = 0; i < prior.precision.size(); ++i)
      slope[i] -= prior.precision[i] * (best.parameters[i] - prior.mean[i]);
    step = slope;
    best.curvature.solve(step);
    promise = std::inner_product(step.begin(), step.end(), slope.begin(), 0.0) / 2;
    best.converged = promise < limits.tolerance;
    if (best.converged || steps == limits.most_steps) break;

    bool gained = false;
    double length = 1;
    for (int tries = 0; tries < most_shortenings && !gained; ++tries) {
      for (std::size_t i = 0; i < size; ++i) trial[i] = best.parameters[i] + length * step[i];
      likelihood(trial, trial_score);
      ++best.evaluations;
      const double gain = trial_score.log_likelihood - penalty(trial, prior) - objective;
      gained = gain > 0 && std::isfinite(gain);
      if (gained) objective += gain;
      // The top of the parabola through what is known, kept from shrinking too fast.
      const double expected = 2 * promise * length;
      length *= std::isfinite(gain) ? std::clamp(expected / (2 * (expected - gain)), 0.2, 0.5) : 0.2;
    }
    if (!gained) break;
    std::swap(best.parameters, trial);
    std::swap(best.score, trial_score);
  }

  std::vector<double> precisions = prior.precision;
  std::erase(precisions, 0.0);
  log_in_place(precisions);
  best.log_evidence =
      objective + (best.converged ? promise : 0) + (extent_of(precisions).sum - best.curvature.log_determinant()) / 2;
  return best;
}

}  // namespace levykit::numerics
