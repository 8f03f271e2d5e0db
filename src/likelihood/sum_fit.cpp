#include "levykit/likelihood/sum_fit.hpp"

#include <algorithm>
#include <cmath>

#include "likelihood/sum_cells.hpp"
#include "numerics/parallel.hpp"

namespace levykit {
namespace {

using likelihood::SumCells;

/// From here on, the error of a first look at the other side would show.
constexpr double moves_for_second_fit = 10'000;
/// What sums on the finest cells miss a rate by, where every step moves.
constexpr double cell_error = 0.004;

/// Between the middles of two cells a curve would cut the corner of a cliff, and lose what the higher cell holds.
void keep_cliffs(const SumCells& cells, DensityCurve& curve) {
  const std::vector<double> logs = curve.log_densities;
  const std::size_t last = cells.sizes.size();
  for (std::size_t knot = last; knot-- > 1;) {
    const bool falls = logs[knot] > logs[knot + 1];
    const std::size_t high = falls ? knot : knot + 1;
    const std::size_t behind = falls ? std::max<std::size_t>(knot - 1, 1) : std::min(knot + 2, last);
    if (std::abs(logs[knot] - logs[knot + 1]) < 1 + 2 * std::max(logs[behind] - logs[high], 0.0)) continue;
    if (knot == 1) curve.log_densities[0] = logs[1];
    const auto at = static_cast<std::ptrdiff_t>(knot + 1);
    curve.sizes.insert(curve.sizes.begin() + at, {cells.edges[knot] * (1 - 1e-6), cells.edges[knot] * (1 + 1e-6)});
    for (std::vector<double>* column : {&curve.log_densities, &curve.errors, &curve.rate_errors})
      column->insert(column->begin() + at, {(*column)[knot], (*column)[knot + 1]});
  }
}

/// Makes the curve hold in each cell what was fitted there, which it would not at a cliff or on a coarse grid.
void keep_masses(const SumCells& cells, const SideJumps& moves, DensityCurve& curve) {
  std::vector<double> masses;
  for (std::size_t i = 0; i < cells.sizes.size() && moves.rounding > 0 && cells.edges[i + 1] < 20 * moves.rounding; ++i)
    masses.push_back(std::exp(curve.log_densities[i + 1]) * (cells.edges[i + 1] - cells.edges[i]));
  keep_cliffs(cells, curve);
  curve.complete(moves.window.far, moves.duration);
  for (int round = 0; round < 4 && !masses.empty(); ++round) {
    const DensityCurve before = curve;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      const double held = before.rate_beyond(cells.edges[i]) - before.rate_beyond(cells.edges[i + 1]);
      for (std::size_t knot = std::ranges::lower_bound(curve.sizes, cells.edges[i]) - curve.sizes.begin();
           held > 0 && curve.sizes[knot] < cells.edges[i + 1]; ++knot)
        curve.log_densities[knot] += std::log(masses[i] / held);
    }
    curve.complete(moves.window.far, moves.duration);
  }
}

}  // namespace

std::array<DensityCurve, 2> fit_sums(const std::array<SideSums, 2>& sides, double steps) {
  std::array<std::optional<SumCells>, 2> cells;
  std::array<DensityCurve, 2> curves;
  const auto fit_sides = [&](likelihood::Terms terms) {
    const std::array<DensityCurve, 2> before = curves;
    numerics::parallel_for(2, [&](std::size_t side) {
      const auto& moves = sides[side].moves;
      auto& own = cells[side];
      if (!own || !moves) return;
      const auto& other = cells[1 - side];
      std::vector<Outcome> shifts = sum_of(total_of(sides[side].listed), total_of(sides[1 - side].listed), -1);
      if (other && !before[1 - side].sizes.empty()) shifts = sum_of(shifts, other->total_of(before[1 - side]), -1);
      own->set_shifts(shifts);
      if (!before[side].sizes.empty()) own->weigh_by(before[side]);
      curves[side] = likelihood::fit_to_cells(*own, *moves, terms);
      keep_masses(*own, *moves, curves[side]);
    });
  };
  for (std::size_t side = 0; side < 2; ++side)
    if (const auto& moves = sides[side].moves) cells[side].emplace(*moves, steps);
  // First looks scale the priors. Jumps of one side cancel those of the other, so each is fitted given the other.
  for (int round = 0; round < 2; ++round) fit_sides(likelihood::Terms::tempered_stable);
  if (cells[0] && cells[1] && std::min(cells[0]->total, cells[1]->total) > moves_for_second_fit)
    fit_sides(likelihood::Terms::all);
  fit_sides(likelihood::Terms::all);
  double moved = 0;
  for (const auto& own : cells) moved += own ? own->total / steps : 0;
  for (DensityCurve& curve : curves) {
    for (double& error : curve.errors) error = std::hypot(error, 2 * cell_error * moved);
    for (double& error : curve.rate_errors) error = std::hypot(error, cell_error * moved);
  }
  return curves;
}

}  // namespace levykit
