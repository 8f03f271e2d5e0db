#pragma once

#include <vector>

#include "levykit/core/fields.hpp"

namespace levykit {

/// A fitted Lévy density on one side of zero. Its log is linear in log |x| between knots. Beyond the last it goes on as
/// exp(-tail_rate |x|) |x|^-tail_power, and below the first as a power. With no knots there are no jumps on this side.
struct DensityCurve {
  std::vector<double> sizes;  ///< Increasing magnitudes.
  std::vector<double> log_densities;
  std::vector<double> errors;       ///< The standard error of each log density, smoothing and selection included.
  std::vector<double> rate_errors;  ///< The same for the log of the rate beyond each knot; empty where counts serve.
  bool bounded = false;             ///< The density is 0 outside the knots.
  bool doubtful = false;  ///< The data would do as well with no jumps on this side, so every lower limit is 0.
  double tail_rate = 0;
  double tail_power = 0;
  double degrees = 0;         ///< The fit's effective number of parameters.
  std::vector<double> rates;  ///< Beyond each knot.

  /// Sets the rates, and the tail beyond the `largest` move seen in `duration`, which a bounded curve does not need.
  void complete(double largest = 0, double duration = 0);

  [[nodiscard]] double density(double magnitude) const;
  [[nodiscard]] double rate_beyond(double magnitude) const;
  /// One of the columns at a magnitude, held constant outside the knots.
  [[nodiscard]] double interpolate(const std::vector<double>& column, double magnitude) const;

  static constexpr auto fields() {
    using C = DensityCurve;
    return std::tuple{hidden_field("sizes", &C::sizes),         hidden_field("log_densities", &C::log_densities),
                      hidden_field("errors", &C::errors),       hidden_field("rate_errors", &C::rate_errors),
                      hidden_field("bounded", &C::bounded),     hidden_field("doubtful", &C::doubtful),
                      hidden_field("tail_rate", &C::tail_rate), hidden_field("tail_power", &C::tail_power),
                      hidden_field("degrees", &C::degrees),     hidden_field("rates", &C::rates)};
  }
};

}  // namespace levykit
