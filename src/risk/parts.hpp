#pragma once

#include "levykit/risk/risk.hpp"
#include "risk/volatility.hpp"

// Each takes options that have been checked and whose horizon is set.
namespace levykit::forecasting {

[[nodiscard]] Risk series_risk(const Increments& increments, const RiskOptions& options);
[[nodiscard]] Backtest backtest(const History& history, const Increments& increments, const RiskOptions& options);

/// `halves` are refits to halves of the data; without them the intervals have no width.
[[nodiscard]] Risk model_risk(const Model& model, const std::vector<Model>& halves, double step,
                              const RiskOptions& options);

}  // namespace levykit::forecasting
