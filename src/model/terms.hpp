#pragma once

#include "model/measure.hpp"

namespace levykit::model {

/// Checks sigma and the drift, and applies the drift's default.
[[nodiscard]] Model::Term make_term(std::string_view family, Parameters parameters,
                                    std::shared_ptr<const Measure> measure, double sigma, std::optional<double> drift);

/// The version of the saved form.
inline constexpr std::int64_t model_format = 1;

/// Refuses a saved model of a later version. One written by hand may leave the version out.
void check_format(const Value& saved);

}  // namespace levykit::model
