#pragma once

#include <optional>

#include "levykit/core/fields.hpp"

namespace levykit {

struct Projection;

/// With probability at least 1 - delta, the true density's projection on the chosen model lies within `radius` of the
/// estimate, in the norm of the reference measure. The bias, from that projection to the density, is not included.
/// It is a guarantee for exact jumps of a Lévy process, with the window and models fixed before the data.
struct ConfidenceBall {
  double delta = 0;
  double radius = 0;
  double paper_radius = 0;
  double typical_error = 0;
  double estimate_norm = 0;

  static constexpr auto fields() {
    using C = ConfidenceBall;
    return std::tuple{
        field("delta", &C::delta, "The probability with which the ball may miss; it is shared among the models tried"),
        field("radius", &C::radius, "The lesser of the radii from (7.7) and from Cantelli's inequality"),
        field("paper_radius", &C::paper_radius, "The radius from (7.4) and (7.7) alone"),
        field("typical_error", &C::typical_error, "The estimated root mean square distance, for comparison"),
        field("estimate_norm", &C::estimate_norm, "The norm of the estimate, for comparison")};
  }
};

/// None if the projection has no model, as when there are no jumps.
[[nodiscard]] std::optional<ConfidenceBall> confidence_ball(const Projection& projection, double delta = 0.05);

}  // namespace levykit
