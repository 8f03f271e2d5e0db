#pragma once

#include "levykit/core/fields.hpp"
#include "levykit/core/interval.hpp"

namespace levykit {

/// How often something beyond a size comes, per unit of time, with its 95% interval.
struct Rate {
  double value = 0;
  double lower = 0;
  double upper = 0;
  double count = 0;
  bool extrapolated = false;

  /// The mean time between them.
  [[nodiscard]] Interval return_period() const { return {1 / value, 1 / upper, 1 / lower}; }

  static constexpr auto fields() {
    return std::tuple{
        field("value", &Rate::value, "Per unit of time"), field("lower", &Rate::lower, "Lower end of the 95% interval"),
        field("upper", &Rate::upper, "Upper end of the 95% interval; infinite for sizes too small to be seen"),
        field("count", &Rate::count, "How many were seen"),
        field("extrapolated", &Rate::extrapolated, "Whether the size is outside those that the data shows")};
  }
};

/// The rates at one size: above it, or below it if it is negative.
struct RateRow {
  double size = 0;
  Rate jumps;
  Interval return_period;
  Rate moves;

  static constexpr auto fields() {
    return std::tuple{
        field("size", &RateRow::size, "The size; rates are of anything further from zero on its side"),
        field("jumps", &RateRow::jumps, "The rate of jumps"),
        field("return_period", &RateRow::return_period, "The mean time between such jumps"),
        field("moves", &RateRow::moves, "The rate of one-step moves of any cause, closed hours included")};
  }
};

/// The estimate at one size, for drawing.
struct CurvePoint {
  double size = 0;
  Interval density;
  double projection = 0;
  double jump_rate = 0;
  double observed_jump_rate = 0;
  double move_rate = 0;
  double seen_share = 1;
  bool extrapolated = false;

  static constexpr auto fields() {
    using C = CurvePoint;
    return std::tuple{
        field("size", &C::size, "The size"),
        field("density", &C::density, "The Lévy density, with its simultaneous band"),
        field("projection", &C::projection, "The projection estimate of it, which may be negative"),
        field("jump_rate", &C::jump_rate, "The estimated rate of jumps beyond it"),
        field("observed_jump_rate", &C::observed_jump_rate,
              "The jumps found beyond it, over the time in which they could be"),
        field("move_rate", &C::move_rate, "The rate of all moves beyond it"),
        field("seen_share", &C::seen_share, "The share of the time in which a jump of this size passes the threshold"),
        field("extrapolated", &C::extrapolated, "Whether the size is outside those that the data shows")};
  }
};

}  // namespace levykit
