#pragma once

#include "levykit/core/fields.hpp"

namespace levykit {

/// An estimate with its 95% interval.
struct Interval {
  double value = 0;
  double lower = 0;
  double upper = 0;

  static constexpr auto fields() {
    return std::tuple{field("value", &Interval::value, "The estimate"),
                      field("lower", &Interval::lower, "Lower end of the 95% interval"),
                      field("upper", &Interval::upper, "Upper end of the 95% interval")};
  }
};

}  // namespace levykit
