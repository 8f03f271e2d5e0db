#pragma once

#include <array>
#include <vector>

#include "levykit/model/model.hpp"

namespace levykit::pac {

/// Entry j is the integral of y^2 (y/R)^j over the jump sizes y <= R. The entries fall with j.
using ScaledMoments = std::array<double, 64>;

/// A measure's scaled moments at any R, for exponential moments by series. Where quadrature cannot match the measure
/// (at atoms, or near 0) mass is moved up to the end of its narrow cell, so that the error is on the safe side.
class MomentTable {
 public:
  /// No R below `smallest` may be asked for.
  MomentTable(Model jumps, double smallest);

  [[nodiscard]] ScaledMoments up_to(double size);

 private:
  struct Cell {
    double high = 0;
    bool is_smooth = false;
    ScaledMoments moments{};  ///< Of all sizes up to `high`.
  };

  [[nodiscard]] ScaledMoments by_quadrature(double low, double high) const;
  [[nodiscard]] ScaledMoments lumped(double low, double high) const;
  void extend_to(double high, int halvings_left);

  Model jumps_;
  bool symmetric_;
  std::vector<Cell> cells_;
};

}  // namespace levykit::pac
