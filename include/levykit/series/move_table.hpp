#pragma once

#include <vector>

#include "levykit/series/size_cells.hpp"

namespace levykit {

/// The moves made at one level of local volatility, counted by their score: size over that volatility.
struct VolatilityClass {
  static constexpr int cells_per_deviation = 16;
  /// A move whose score rounds to this cell, 8 deviations, or beyond is a jump under any threshold and is kept apart.
  static constexpr int large_cell = 128;

  double scale = 0;  ///< The standard deviation of one step. If 0, every move that is not zero is large.
  double time = 0;   ///< Time spent in this class, in the units of the series' times.
  double moves = 0;  ///< Large ones included.
  std::vector<double> counts = std::vector<double>(2 * large_cell - 1);

  [[nodiscard]] double count(int cell) const { return counts[cell + large_cell - 1]; }
  [[nodiscard]] double size(double cell) const { return cell * scale / cells_per_deviation; }

  static constexpr auto fields() {
    using V = VolatilityClass;
    return std::tuple{hidden_field("scale", &V::scale), hidden_field("time", &V::time),
                      hidden_field("moves", &V::moves), hidden_field("counts", &V::counts)};
  }
};

/// All moves in open hours. Local volatility is rounded to one of 16 levels per doubling, laid out from `unit`.
struct MoveTable {
  using Levels = FloatLevels<4>;

  double unit = 1;
  std::vector<VolatilityClass> classes;  ///< In increasing order of scale.

  /// Exact if the levels are the same; otherwise each of the other's classes is shared between its neighbours here.
  void add(const MoveTable& other);

  static constexpr auto fields() {
    return std::tuple{hidden_field("unit", &MoveTable::unit), hidden_field("classes", &MoveTable::classes)};
  }
};

}  // namespace levykit
