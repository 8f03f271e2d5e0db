#include "numerics/pareto_tail.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "numerics/kernels.hpp"
#include "numerics/order.hpp"
#include "numerics/roots.hpp"

namespace levykit::numerics {

ParetoTail fit_pareto_tail(std::span<const double> excesses, Lightest lightest, int bits) {
  const double largest = std::ranges::max(excesses);
  std::vector<double> logs(excesses.begin(), excesses.end());
  const double typical = median(logs);
  // The search is in log(1 + largest × shape / scale), which is finite wherever the law allows the largest excess.
  const auto tail_at = [&](double log_top) {
    const double ratio = std::expm1(std::abs(log_top) < 1e-6 ? 1e-6 : log_top) / largest;
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = 1 + ratio * excesses[i];
    log_in_place(logs);
    const double shape = extent_of(logs).sum / static_cast<double>(logs.size());
    return ParetoTail{shape, shape / ratio};
  };
  const auto cost = [&](double log_top) {
    const auto [shape, scale] = tail_at(log_top);
    return std::log(scale / largest) + shape;
  };
  return tail_at(
      find_minimum(cost, lightest == Lightest::bounded ? -3 : 5e-3, 5 + std::log(largest / typical), bits).at);
}

}  // namespace levykit::numerics
