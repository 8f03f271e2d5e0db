#pragma once

#include "levykit/estimate/estimate.hpp"

namespace levykit::forecasting {

/// The estimate's model of these events, with a generalized Pareto tail for the largest `tail_share` of those on
/// `side`. A total's far quantiles rest on sizes beyond the data, where the smooth estimate follows its last few
/// points.
[[nodiscard]] Model claims_model(const Estimate& estimate, std::span<const double> sizes, Side side, double tail_share);

}  // namespace levykit::forecasting
