#include <algorithm>

#include "numerics/parallel.hpp"
#include "numerics/special.hpp"
#include "risk/figures.hpp"
#include "risk/parts.hpp"

namespace levykit::forecasting {
namespace {

constexpr std::array<Scale, 1> unscaled{};

/// ∫ (min(x, top) - bottom) dν over x > bottom.
double layer_rate(const Model& losses, std::array<double, 2> layer) {
  const auto [bottom, top] = layer;
  const double inside =
      losses.moment(Side::up, 1, bottom, top) - (bottom > 0 ? bottom * losses.moment(Side::up, 0, bottom, top) : 0);
  return inside + (std::isinf(top) ? 0 : (top - bottom) * losses.tail_mass(Side::up, top));
}

/// The usual figures, then the mean total and the mean loss to the layer.
Figures all_figures(const Model& losses, double time, const RiskOptions& options) {
  Figures figures = figures_of(Law(losses, time), unscaled, options);
  figures.push_back(time * losses.mean());
  figures.push_back(options.layer ? time * layer_rate(losses, *options.layer) : 0);
  return figures;
}

/// Figure k of all the data, which comes first, and its interval from those of the halves. Each side has its own
/// spread, since a tail that might be heavier says nothing about how light it might be.
Interval spread_of(const std::vector<Figures>& figures, std::size_t k) {
  const double value = figures.front()[k];
  const auto halves = static_cast<double>(figures.size() - 1);
  if (halves == 0) return {value, value, value};
  if (!std::isfinite(value)) {
    const auto [least, most] = std::ranges::minmax(figures, {}, [&](const Figures& own) { return own[k]; });
    return {value, std::min(least[k], value), std::max(most[k], value)};
  }
  std::array<double, 2> squares{};  // Below the value, and above it.
  std::array<double, 2> counts{};
  for (std::size_t i = 1; i < figures.size(); ++i) {
    const double change = value > 0 ? std::log(std::max(figures[i][k], 0.0) / value) : figures[i][k] - value;
    squares[change > 0 ? 1 : 0] += change * change;
    counts[change > 0 ? 1 : 0] += 1;
  }
  const auto margin = [&](std::size_t side) {
    const double variance = counts[side] >= 4 ? squares[side] / counts[side] : (squares[0] + squares[1]) / halves;
    return numerics::student_quantile(halves / 2, 0.975) * std::sqrt(variance);
  };
  if (value <= 0) return {value, value - margin(0), value + margin(1)};
  return {value, value * std::exp(-margin(0)), value * std::exp(margin(1))};
}

}  // namespace

Risk model_risk(const Model& model, const std::vector<Model>& halves, double step, const RiskOptions& options) {
  const bool is_claims = model.sigma() == 0 && model.largest_jump(Side::down) == 0 && model.activity_index() < 1;
  Risk result{.layer = options.layer,
              .side = options.side.value_or(is_claims ? Side::up : Side::down),
              .step = step,
              .model = model};
  std::vector<Model> losses{model};
  losses.insert(losses.end(), halves.begin(), halves.end());
  for (Model& own : losses)
    if (result.side == Side::down) own = own.scaled(-1);
  const Model calm = without_jumps(losses.front(), step);
  for (const double horizon : options.horizon) {
    std::vector<Figures> figures(losses.size());
    numerics::parallel_for(losses.size(),
                           [&](std::size_t i) { figures[i] = all_figures(losses[i], horizon * step, options); });
    std::vector<Interval> intervals;
    for (std::size_t k = 0; k < figures.front().size(); ++k) intervals.push_back(spread_of(figures, k));
    add_rows(result, Outlook::long_run, horizon, intervals, figures_of(Law(calm, horizon * step), unscaled, options),
             options);
    result.expected.push_back(
        {horizon, intervals[intervals.size() - 2], options.layer ? std::optional(intervals.back()) : std::nullopt});
  }
  return result;
}

}  // namespace levykit::forecasting
