#pragma once

#include <cmath>
#include <string_view>

#include "core/require.hpp"

namespace levykit::bounds {

inline void require_not_negative(std::string_view name, double value) {
  require(value >= 0 && std::isfinite(value), "{} is {}; it must be finite and 0 or more", name, value);
}

inline void require_positive(std::string_view name, double value) {
  require(value > 0 && std::isfinite(value), "{} is {}; it must be finite and above 0", name, value);
}

inline void require_share(std::string_view name, double value) {
  require(value > 0 && value < 1, "{} is {}; it must be above 0 and below 1", name, value);
}

}  // namespace levykit::bounds
