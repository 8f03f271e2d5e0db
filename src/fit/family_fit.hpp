#pragma once

#include "fit/search.hpp"
#include "levykit/fit/fit.hpp"

namespace levykit::fitting {

/// Refuses a family that is unknown or cannot have made this sample.
void check_suits(const std::string& family, const Sample& sample, bool diffusion);

[[nodiscard]] FamilyFit fit_by_likelihood(const std::string& family, const Sample& sample, bool diffusion);

/// The change of each named parameter, in the data's units, along each axis: by parameter, then axis.
[[nodiscard]] std::vector<Point> parameter_changes(const Coordinates& coordinates, const Sample& sample,
                                                   const Point& point, const std::vector<Point>& axes);

/// Fills in the likelihood, its criteria and the intervals, from the model and its parameters' standard errors.
void complete(FamilyFit& fit, const Sample& sample, std::span<const double> log_masses);

}  // namespace levykit::fitting
