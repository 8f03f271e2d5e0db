#pragma once

#include <vector>

#include "levykit/series/window.hpp"

namespace levykit {

enum class BasisKind { polynomial, spline, trigonometric };
constexpr auto choices(BasisKind /*tag*/) { return std::array{"polynomial", "spline", "trigonometric"}; }

enum class Partition { uniform, log };
constexpr auto choices(Partition /*tag*/) { return std::array{"uniform", "log"}; }

/// One side of the window with its reference measure, η(dx) = weight(|x|) dx. Basis functions are polynomials or waves
/// in its position, which runs from 0 to 1 evenly in |x|, or in log |x| on a log partition.
struct SideAxis {
  SideWindow window;
  Partition partition = Partition::uniform;
  double power = 0;             ///< The weight is |x|^-power,
  std::vector<double> weights;  ///< unless it is tabulated here, at evenly spaced positions.

  [[nodiscard]] double position(double magnitude) const;
  [[nodiscard]] double magnitude(double position) const;
  [[nodiscard]] double weight(double magnitude) const;
  /// Whether η is infinite at 0, so that basis functions must vanish there.
  [[nodiscard]] bool singular() const { return window.near == 0 && power >= 1; }

  static constexpr auto fields() {
    return std::tuple{hidden_field("window", &SideAxis::window), hidden_field("partition", &SideAxis::partition),
                      hidden_field("power", &SideAxis::power), hidden_field("weights", &SideAxis::weights)};
  }
};

/// The functions of a basis that are not 0 at some size: those from `first` on.
struct BasisValues {
  std::size_t first = 0;
  std::vector<double> values;
};

/// An orthonormal basis of one model, in L²(D, η). The sides have separate functions, the lower side's first.
struct Basis {
  BasisKind kind = BasisKind::polynomial;
  int cells = 1;  ///< On each side. For trigonometric polynomials, the number of frequencies, counting 0.
  int degree = 0;
  std::vector<SideAxis> axes;
  /// For each side: the three-term recurrences of each cell's polynomials, or the matrix that makes the splines or
  /// waves orthonormal.
  std::vector<std::vector<double>> tables;

  /// The number of functions. Where a cell's functions must vanish at 0, its last is identically 0.
  [[nodiscard]] std::size_t size() const { return axes.size() * side_size(); }
  [[nodiscard]] std::size_t side_size() const;
  /// Writes the values at a size; there are none outside the window.
  void evaluate(double size, BasisValues& at) const;
  /// dη/dx at a size, or 0 outside the window.
  [[nodiscard]] double weight(double size) const;

  static constexpr auto fields() {
    return std::tuple{hidden_field("kind", &Basis::kind), hidden_field("cells", &Basis::cells),
                      hidden_field("degree", &Basis::degree), hidden_field("axes", &Basis::axes),
                      hidden_field("tables", &Basis::tables)};
  }
};

}  // namespace levykit
