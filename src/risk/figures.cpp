#include "risk/figures.hpp"

#include <algorithm>

#include "numerics/roots.hpp"

namespace levykit::forecasting {

// Expected shortfall is VaR + E max(loss - VaR, 0)/(1 - level), which holds for a law with atoms too.
Figures figures_of(const Law& law, std::span<const Scale> scales, const RiskOptions& options) {
  const auto survival = [&](double loss) {
    double sum = 0;
    for (const auto& [size, weight] : scales) sum += weight * law.survival(loss / size);
    return sum;
  };
  const auto [narrowest, widest] = std::ranges::minmax(scales, {}, &Scale::size);
  Figures figures;
  for (const double level : options.level) {
    const double quantile = law.quantile(level);
    const auto [low, high] = std::minmax({quantile * narrowest.size, quantile * widest.size});
    const auto excess = [&](double loss) { return survival(loss) - (1 - level); };
    const double var = low == high || excess(low) <= 0 ? low
                       : excess(high) >= 0             ? high
                                                       : numerics::find_root(excess, low, high, 1e-10 * (high - low));
    double beyond = 0;
    for (const auto& [size, weight] : scales) beyond += weight * size * law.expected_excess(Side::up, var / size);
    figures.insert(figures.end(), {var, var + beyond / (1 - level)});
  }
  for (const double loss : options.loss) figures.push_back(survival(loss));
  return figures;
}

Figures figures_of(std::vector<double> losses, double unit, const RiskOptions& options) {
  const auto count = static_cast<double>(losses.size());
  Figures figures;
  for (const double level : options.level) {
    const auto at = losses.begin() + static_cast<std::ptrdiff_t>(level * count);
    std::ranges::nth_element(losses, at);
    double beyond = 0;
    for (auto loss = at; loss != losses.end(); ++loss) beyond += *loss - *at;
    figures.insert(figures.end(), {unit * *at, unit * (*at + beyond / count / (1 - level))});
  }
  for (const double loss : options.loss)
    figures.push_back(std::ranges::count_if(losses, [&](double total) { return unit * total > loss; }) / count);
  return figures;
}

Model without_jumps(const Model& model, double step) {
  constexpr double normal_quartile_range = 1.349;
  double cut = 0;
  if (model.activity_index() >= 0) {
    const Law law(model, step);
    cut = 3 * (law.quantile(0.75) - law.quantile(0.25)) / normal_quartile_range;
  }
  const auto signed_sum = [&](double low, double high) {
    return model.moment(Side::up, 1, low, high) - model.moment(Side::down, 1, low, high);
  };
  const double deleted =
      std::isfinite(model.mean()) ? signed_sum(cut, Model::unbounded) : signed_sum(cut, 1) - signed_sum(1, cut);
  return Model().with(std::hypot(model.sigma(), std::sqrt(model.moment(2, 0, cut))), model.drift() - deleted);
}

void add_rows(Risk& result, Outlook outlook, double horizon, const std::vector<Interval>& figures, const Figures& calm,
              const RiskOptions& options) {
  std::size_t next = 0;
  for (const double level : options.level) {
    const double shortfall = figures[next + 1].value;
    const double share = shortfall > 0 ? std::clamp(1 - calm[next + 1] / shortfall, 0.0, 1.0) : 0;
    result.measures.push_back({outlook, horizon, level, figures[next], figures[next + 1], share});
    next += 2;
  }
  for (const double loss : options.loss) {
    const auto [value, lower, upper] = figures[next++];
    result.chances.push_back({outlook, horizon, loss, {value, std::max(lower, 0.0), std::min(upper, 1.0)}});
  }
}

}  // namespace levykit::forecasting
