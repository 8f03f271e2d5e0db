#pragma once

#include "model/measure.hpp"

namespace levykit::model {

/// Checks a family's parameters, which are without sigma and drift, and makes its measure.
[[nodiscard]] std::shared_ptr<const Measure> family_measure(std::string_view family, const Parameters& parameters);

/// The parameters after jumps are multiplied by `factor` and their rates by `speed`.
[[nodiscard]] Parameters scaled_parameters(std::string_view family, Parameters parameters, double factor, double speed);

}  // namespace levykit::model
