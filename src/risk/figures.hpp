#pragma once

#include "levykit/model/law.hpp"
#include "levykit/risk/risk.hpp"

namespace levykit::forecasting {

/// What is asked of a loss, in the order: VaR and expected shortfall at each level, then the chance beyond each loss.
using Figures = std::vector<double>;

struct Scale {
  double size = 1;
  double weight = 1;
};

/// For a loss that is a variable of this law times one of these scales.
[[nodiscard]] Figures figures_of(const Law& law, std::span<const Scale> scales, const RiskOptions& options);
/// For simulated losses, in units of `unit`.
[[nodiscard]] Figures figures_of(std::vector<double> losses, double unit, const RiskOptions& options);

/// The process with its jumps deleted, and those too small to tell from diffusion over `step` made into diffusion.
[[nodiscard]] Model without_jumps(const Model& model, double step);

/// Adds one horizon's rows to the result. `calm` are the figures without jumps.
void add_rows(Risk& result, Outlook outlook, double horizon, const std::vector<Interval>& figures, const Figures& calm,
              const RiskOptions& options);

}  // namespace levykit::forecasting
