#include "pac/moment_table.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/quadrature.hpp"

namespace levykit::pac {
namespace {

void add_below(ScaledMoments& moments, const ScaledMoments& below, double ratio) {
  double power = 1;
  for (std::size_t j = 0; j < moments.size(); ++j, power *= ratio) moments[j] += below[j] * power;
}

}  // namespace

MomentTable::MomentTable(Model jumps, double smallest) : jumps_(std::move(jumps)), symmetric_(jumps_.is_symmetric()) {
  const double floor = smallest * 0x1p-24;
  cells_.push_back({floor, false, lumped(0, floor)});
}

ScaledMoments MomentTable::up_to(double size) {
  while (cells_.back().high < size) extend_to(2 * cells_.back().high, 7);
  const auto cell = std::ranges::lower_bound(cells_, size, {}, &Cell::high);
  const Cell& below = *(cell - 1);
  ScaledMoments moments = cell->is_smooth ? by_quadrature(below.high, size) : lumped(below.high, size);
  add_below(moments, below.moments, below.high / size);
  return moments;
}

ScaledMoments MomentTable::by_quadrature(double low, double high) const {
  const numerics::GaussRule& rule = numerics::gauss_rule();
  std::array<double, numerics::GaussRule::size> masses{};
  std::array<double, numerics::GaussRule::size> ratios{};
  const double half = (high - low) / 2;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const double y = low + half * (1 + rule.nodes[i]);
    const double density = symmetric_ ? 2 * jumps_.density(y) : jumps_.density(y) + jumps_.density(-y);
    masses[i] = density * y * y * half * rule.weights[i];
    ratios[i] = y / high;
  }
  ScaledMoments moments{};
  for (double& moment : moments) {
    double sum = 0;
    for (const double mass : masses) sum += mass;
    for (std::size_t i = 0; i < masses.size(); ++i) masses[i] *= ratios[i];
    moment = sum;
  }
  return moments;
}

ScaledMoments MomentTable::lumped(double low, double high) const {
  ScaledMoments moments;
  moments.fill(jumps_.moment(2, low, high));
  return moments;
}

void MomentTable::extend_to(double high, int halvings_left) {
  const double low = cells_.back().high;
  const ScaledMoments safe = lumped(low, high);
  Cell cell{high, false, by_quadrature(low, high)};
  cell.is_smooth = std::abs(cell.moments[0] - safe[0]) <= 1e-9 * safe[0];
  if (!cell.is_smooth && halvings_left > 0 && safe[0] > 1e-30 * cells_.back().moments[0]) {
    extend_to((low + high) / 2, halvings_left - 1);
    extend_to(high, halvings_left - 1);
    return;
  }
  if (!cell.is_smooth) cell.moments = safe;
  add_below(cell.moments, cells_.back().moments, low / high);
  cells_.push_back(cell);
}

}  // namespace levykit::pac
