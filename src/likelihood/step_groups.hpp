#pragma once

#include <vector>

#include "levykit/series/piece.hpp"

namespace levykit::likelihood {

/// Steps of about the same local volatility, and their moves counted in bins of the lattice.
struct StepGroup {
  double steps = 0;
  double length = 1;  ///< Of a step, over the mean length of all.
  double scale = 0;
  double spread = 0;       ///< The variance of log volatility between the classes in it.
  std::vector<int> edges;  ///< A bin has the lattice points from its edge up to the next.
  std::vector<double> counts;
};

/// All open moves on a lattice. Sizes are in units of the median local deviation, and times in mean steps.
struct StepGroups {
  explicit StepGroups(const Piece& piece);

  double unit = 0;
  double steps = 0;
  double largest = 0;
  int points = 0;  ///< Around the lattice, which is a circle.
  double spacing = 0;
  int first_jump = 0;  ///< Smaller jumps count as diffusion.
  int last_jump = 0;
  std::vector<StepGroup> groups;
  /// The variance of log volatility within a class, with its standard error. Both are 0 if volatility is constant.
  double spread = 0;
  double spread_error = 0;

  /// Moves past the lattice are taken as single jumps. They are counted in cells from there on, down first.
  std::vector<double> far_edges;
  std::array<std::vector<double>, 2> far_counts;
  double tail_count = 0;  ///< Of moves beyond 3 units.
};

}  // namespace levykit::likelihood
