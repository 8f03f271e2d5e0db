#pragma once

#include <optional>

#include "levykit/core/fields.hpp"

namespace levykit {

enum class Loss { absolute, huber, pinball };
constexpr auto choices(Loss /*tag*/) { return std::array{"absolute", "huber", "pinball"}; }

/// What an error r = y - w.x costs.
struct LossOptions {
  Loss loss = Loss::absolute;
  std::optional<double> knee;
  std::optional<double> tau;

  static constexpr auto fields() {
    using L = LossOptions;
    return std::tuple{
        field("loss", &L::loss,
              "absolute: |r|; huber: r^2/2 up to the knee, then linear; pinball: tau r above 0, (tau - 1) r below"),
        field("knee", &L::knee, "Where the Huber loss turns linear; `learn` can take it from the training block"),
        field("tau", &L::tau, "The pinball loss's quantile, between 0 and 1; 0.5 if not given")};
  }
};

}  // namespace levykit
