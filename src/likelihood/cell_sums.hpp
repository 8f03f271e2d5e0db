#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace levykit::likelihood {

/// Adds independent magnitudes whose laws are given on cells of any widths. A law has the mass at zero, that in each
/// cell, and that past the last edge. The larger term is taken as even over its cell, and the smaller as at its middle,
/// which is exact for sizes on a grid.
struct CellSums {
  explicit CellSums(const std::vector<double>& edges);

  [[nodiscard]] std::size_t length() const { return middles.size(); }
  /// Convolves `law` with each of some signed measures, stored one after another, in place.
  void convolve(std::span<const double> law, std::span<double> measures) const;
  /// The law of the total of Poisson jumps with this mean number in each cell.
  [[nodiscard]] std::vector<double> compound(std::span<const double> rates) const;

  /// Where a smaller term can carry mass from a cell across an edge above it.
  struct Crossing {
    std::uint16_t from;
    std::uint16_t to;      ///< The cell that starts at that edge.
    std::uint16_t partly;  ///< The first cell whose middle carries some of the mass across,
    std::uint16_t wholly;  ///< and the first that carries all.
    double gap;
    double inverse_width;
    double own_share;  ///< Half of what a term from the same cell carries across, since that pair is met twice.
  };

  std::vector<double> middles;  ///< Laid out as a law.
  std::vector<Crossing> crossings;
};

}  // namespace levykit::likelihood
