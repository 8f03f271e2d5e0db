#include "likelihood/jump_cells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/kernels.hpp"

namespace levykit::likelihood {
namespace {

/// Edges evenly spaced in a blend of log |x| and its root, which resolves both ends of a wide window.
std::vector<double> blended_edges(double near, double far, std::size_t cell_count) {
  const double logs = std::log(far / near);
  const double roots = std::expm1(logs / 2);
  std::vector<double> edges{near};
  double y = 0;
  for (std::size_t i = 1; i < cell_count; ++i) {
    for (int newton = 0; newton < 2; ++newton) {
      const double root = std::exp(y / 2);
      y -= (y / logs + (root - 1) / roots - 2.0 * static_cast<double>(i) / static_cast<double>(cell_count)) /
           (1 / logs + root / (2 * roots));
    }
    edges.push_back(near * std::exp(y));
  }
  edges.push_back(far);
  return edges;
}

/// Moves the edges to midway between points of the grid, so that each cell has whole points.
void snap(std::vector<double>& edges, double step) {
  std::vector<double> snapped{edges.front()};
  for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
    const double edge = (std::floor(edges[i] / step) + 0.5) * step;
    if (edge > snapped.back() + step / 2 && edge < edges.back() - step / 2) snapped.push_back(edge);
  }
  snapped.push_back(edges.back());
  edges = std::move(snapped);
}

}  // namespace

JumpCells::JumpCells(const SideJumps& jumps, std::size_t cell_count) {
  const SizeTail& tail = jumps.tail;
  double near = jumps.window.near;
  double far = jumps.window.far;
  // A window that reaches 0 starts well below the smallest jump.
  if (near == 0) near = std::clamp(tail.magnitude_with(tail.total()) / 10, 1e-12 * far, far / 10);
  if (!jumps.bounded) far *= std::min(2.0, far / near);
  if (jumps.rounding > 0 && jumps.bounded) {
    // The first and last points of the grid in the window stand for whole steps.
    near = std::max((std::ceil(near / jumps.rounding - 1e-6) - 0.5) * jumps.rounding, near / 2);
    far = std::max((std::floor(far / jumps.rounding + 1e-6) + 0.5) * jumps.rounding, 1.001 * near);
  }
  edges = blended_edges(near, far, cell_count);
  if (jumps.rounding > 0) snap(edges, jumps.rounding);

  const std::size_t size = edges.size() - 1;
  for (auto* column : {&sizes, &counts, &offsets, &shifts}) column->resize(size);
  double exposure = 0;
  double inner = tail.beyond(std::nextafter(near, 0));
  for (std::size_t i = 0; i < size; ++i) {
    const double outer = tail.beyond(edges[i + 1]);
    sizes[i] = std::sqrt(edges[i]) * std::sqrt(edges[i + 1]);
    total += counts[i] = std::max(std::exchange(inner, outer) - outer, 0.0) / jumps.dispersion;
    const double seen = std::max(jumps.visibility.mean(edges[i], edges[i + 1]), 1e-9);
    exposure += offsets[i] = seen * (edges[i + 1] - edges[i]) / sizes[i];
  }
  weights = counts;
  for (double& weight : weights) weight += spread_weight / static_cast<double>(size);
  // With all coefficients 0 the density is even in log |x|, and gives the count that was seen.
  const double level = std::max(total, 0.5) / exposure;
  for (std::size_t i = 0; i < size; ++i) {
    offsets[i] *= level;
    shifts[i] = level * jumps.dispersion / jumps.duration / sizes[i];
  }
  numerics::log_in_place(offsets);
  numerics::log_in_place(shifts);
}

void JumpCells::score(const double* columns, std::span<const double> coefficients, std::vector<double>& means,
                      numerics::Score& score) const {
  const std::size_t size = sizes.size();
  const numerics::Vectors design{columns, coefficients.size(), size};
  means.resize(2 * size);
  double* const residuals = means.data() + size;
  numerics::combine(design, coefficients.data(), means.data());
  numerics::dot_products({counts.data(), 1, size}, {means.data(), 1, size}, &score.log_likelihood);
  for (std::size_t i = 0; i < size; ++i) means[i] += offsets[i];
  numerics::exp_in_place({means.data(), size});
  for (std::size_t i = 0; i < size; ++i) residuals[i] = counts[i] - means[i];
  score.log_likelihood += numerics::extent_of({residuals, size}).sum;
  numerics::dot_products({residuals, 1, size}, design, score.gradient.data());
  numerics::weighted_gram(design, means.data(), score.information.data());
  means.resize(size);
}

}  // namespace levykit::likelihood
