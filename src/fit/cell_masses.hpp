#pragma once

#include "fit/sample.hpp"
#include "levykit/model/model.hpp"

namespace levykit::fitting {

/// The log of each cell's probability over one standard step, or for events of its rate. The model is of one family, in
/// standard units.
[[nodiscard]] std::vector<double> log_masses(const Model& model, const Sample& sample);

/// The log-likelihood of the counts, up to a constant.
[[nodiscard]] double count_likelihood(std::span<const double> log_masses, const Sample& sample);

/// The log-likelihood of the values themselves, in the data's units.
[[nodiscard]] double value_likelihood(std::span<const double> log_masses, const Sample& sample);

}  // namespace levykit::fitting
