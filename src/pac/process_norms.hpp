#pragma once

#include <optional>

#include "levykit/model/vector_model.hpp"

namespace levykit::pac {

/// All that the bounds need of a process in any dimension. Norms are Euclidean.
struct ProcessNorms {
  Model jumps;            ///< A real process whose jumps have the sizes |y| of this one's; their signs mean nothing.
  bool symmetric = true;  ///< Whether ν(-A) = ν(A).
  double gaussian_trace = 0;
  double gaussian_top = 0;  ///< The largest eigenvalue of the Gaussian covariance.
  double mean = 0;          ///< The norm of the mean at time 1.

  /// V(C), M(C) and the tail of Zhang & Tao (2010), eqs. 11 to 13. A jump of exactly C counts in V alone.
  [[nodiscard]] double small_variance(double size) const { return size > 0 ? jumps.moment(2, 0, size) : 0; }
  [[nodiscard]] double large_mean(double size) const { return jumps.moment(1, size); }
  [[nodiscard]] double tail_rate(double size) const { return jumps.moment(0, size); }
  [[nodiscard]] bool has_jumps() const { return jumps.largest_jump() > 0; }

  /// m(u) of the mean lemma: a bound on E|Z_u - E Z_u| that is concave in u.
  [[nodiscard]] double mean_norm_bound(double time) const;
};

/// Those of the first `dimensions` coordinates. A process with no mean is refused.
[[nodiscard]] ProcessNorms norms_of(const VectorModel& model, std::size_t dimensions);
[[nodiscard]] inline ProcessNorms norms_of(const VectorModel& model) { return norms_of(model, model.dimension()); }

/// Those of what a jump or a Gaussian move can do to y - w.x, for y the last coordinate and |w| <= `norm_bound`.
[[nodiscard]] ProcessNorms residual_norms(const VectorModel& model, double norm_bound);

/// The process itself, if it has one dimension.
[[nodiscard]] std::optional<Model> as_real(const VectorModel& model);
[[nodiscard]] std::string describe(const VectorModel& model);

}  // namespace levykit::pac
