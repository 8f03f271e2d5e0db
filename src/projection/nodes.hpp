#pragma once

#include <functional>
#include <span>
#include <vector>

#include "levykit/projection/basis.hpp"
#include "levykit/series/size_tail.hpp"

namespace levykit::projection {

/// One side's reference measure and jumps as weights on the same points, so that every model costs the same for any
/// number of jumps. The side is cut into spans at every model's cell edges, each with Gauss-Legendre nodes. The jumps'
/// weights reproduce their moments within each span, so sums of polynomials of degree below `order` are exact.
struct Nodes {
  /// `cuts` are positions; 0, 1 and what the measure needs are added.
  Nodes(const SideAxis& axis, std::vector<double> cuts, std::size_t order, const Visibility& visibility);

  /// Sizes rounded to a grid are spread over its step if `spread_rounding` is set.
  void add_jumps(const JumpSample& sample, bool spread_rounding);
  void add_density(const std::function<double(double)>& density);

  /// The first node beyond a position that is one of the cuts.
  [[nodiscard]] std::size_t first_node(double position) const;

  SideAxis axis;
  std::size_t order;
  std::vector<double> edges;
  std::vector<double> positions;
  std::vector<double> magnitudes;
  std::vector<double> lengths;  ///< Of dx.
  std::vector<double> measure;  ///< Of η, times the share of the time for which the size is seen.
  std::vector<double> jumps;    ///< Per unit of time.
  double count = 0;             ///< Of the jumps.

 private:
  void add_grouped(const SizeTail& tail);
};

}  // namespace levykit::projection
