#pragma once

#include <functional>

namespace levykit::numerics {

/// A root of f between two points where its signs differ (TOMS 748), to rounding or to an absolute `tolerance`.
[[nodiscard]] double find_root(const std::function<double(double)>& f, double low, double high, double tolerance = 0);

struct Minimum {
  double at = 0;
  double value = 0;
};

/// A local minimum of f on an interval (Brent), placed to about `bits` binary digits; 26 is the most possible.
[[nodiscard]] Minimum find_minimum(const std::function<double(double)>& f, double low, double high, int bits = 26);

}  // namespace levykit::numerics
