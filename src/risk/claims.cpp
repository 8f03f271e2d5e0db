#include "risk/claims.hpp"

#include <algorithm>
#include <numeric>

#include "estimate/triplet.hpp"
#include "model/measure.hpp"
#include "numerics/pareto_tail.hpp"

namespace levykit::forecasting {
namespace {

constexpr std::size_t fewest_excesses = 5;

/// Knots follow the tail until it is negligible, and its power law goes on from there.
void splice(TabulatedSide& table, const DensityCurve& curve, double threshold, double rate, numerics::ParetoTail tail) {
  const double joint = threshold * (1 - 1e-9);
  const std::size_t kept = std::ranges::lower_bound(table.sizes, joint) - table.sizes.begin();
  table.sizes.resize(kept);
  table.log_densities.resize(kept);
  table.sizes.push_back(joint);
  table.log_densities.push_back(curve.interpolate(curve.log_densities, joint));
  const double power = 1 + 1 / tail.shape;
  double fall = 0;
  double excess = 0;
  while (fall < 45) {
    fall = power * std::log1p(tail.shape * excess / tail.scale);
    table.sizes.push_back(std::max(threshold + excess, table.sizes.back() * (1 + 1e-12)));
    table.log_densities.push_back(std::log(rate / tail.scale) - fall);
    excess += (tail.scale + tail.shape * excess) * 0.05 * (1 + fall);
  }
  table.tail = {0, power};
}

}  // namespace

Model claims_model(const Estimate& estimate, std::span<const double> sizes, Side side, double tail_share) {
  std::vector<double> losses;
  for (const double size : sizes)
    if (sign_of(side) * size > 0) losses.push_back(std::abs(size));
  const DensityCurve& curve = estimate.support.side(sign_of(side)).curve;
  if (losses.empty() || curve.sizes.empty() || curve.bounded) return estimate.model;
  const auto rank = losses.begin() + static_cast<std::ptrdiff_t>((1 - tail_share) * losses.size());
  std::ranges::nth_element(losses, rank);
  std::vector<double> excesses;
  std::copy_if(rank, losses.end(), std::back_inserter(excesses), [&](double loss) { return loss > *rank; });
  if (excesses.size() < fewest_excesses) return estimate.model;
  // Halfway between two values, the threshold is right for rounded sizes too.
  const double threshold = std::midpoint(*rank, std::ranges::min(excesses));
  if (threshold <= curve.sizes.front() * (1 + 1e-6)) return estimate.model;
  for (double& excess : excesses) excess -= threshold;

  std::array tables{estimation::table_of(estimate.support.sides[0].curve),
                    estimation::table_of(estimate.support.sides[1].curve)};
  splice(tables[static_cast<std::size_t>(side)], curve, threshold, excesses.size() / estimate.duration,
         numerics::fit_pareto_tail(excesses, numerics::Lightest::exponential, 26));
  const Model smooth = model::jumps_alone(Model::tabulated(std::move(tables[0]), std::move(tables[1])));
  std::vector<double> listed_sizes;
  std::vector<double> rates;
  for (const auto& [size, rate] : estimate.model.atoms())
    if (sign_of(side) * size < threshold) listed_sizes.push_back(size), rates.push_back(rate);
  return rates.empty() ? smooth : smooth + model::jumps_alone(Model::listed(listed_sizes, rates));
}

}  // namespace levykit::forecasting
