#pragma once

#include <functional>
#include <span>
#include <vector>

#include "numerics/cholesky.hpp"

namespace levykit::numerics {

/// A log-likelihood with its derivatives at one point.
struct Score {
  double log_likelihood = 0;  ///< Minus infinity or NaN where the parameters are impossible.
  std::vector<double> gradient;
  std::vector<double> information;  ///< Fisher's, or any positive semi-definite stand-in for it; row by row.
};

/// Fills in a `Score` whose vectors have the right sizes.
using Likelihood = std::function<void(std::span<const double> parameters, Score& score)>;

/// Independent normal priors, which act as penalties. A precision of 0, or empty vectors, leave a parameter free.
struct Prior {
  std::vector<double> mean;
  std::vector<double> precision;
};

struct ScoringLimits {
  double tolerance = 1e-4;  ///< Stop when a full step promises less log-likelihood than this.
  int most_steps = 100;
};

struct Maximum {
  std::vector<double> parameters;
  Score score;
  double log_evidence = 0;  ///< Laplace's approximation; comparable between fits whose priors are all proper.
  Cholesky curvature;       ///< Of the information plus the prior precision; its inverse is the covariance.
  bool converged = false;
  bool singular = false;  ///< The curvature needed damping to be factored: some parameter is not identified.
  int evaluations = 0;
};

/// Maximizes log-likelihood plus log prior by Fisher scoring, shortening any step that does not gain.
/// If the start is impossible, the result has not converged and its evidence is minus infinity.
[[nodiscard]] Maximum maximize(const Likelihood& likelihood, std::vector<double> start, const Prior& prior = {},
                               const ScoringLimits& limits = {});

}  // namespace levykit::numerics
