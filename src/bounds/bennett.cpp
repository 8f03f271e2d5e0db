#include "levykit/bounds/bennett.hpp"

#include <limits>

#include "bounds/arguments.hpp"

namespace levykit {

double bennett_tail(double u, double a) {
  bounds::require_not_negative("u", u);
  bounds::require_not_negative("a", a);
  return u == 0 ? 1 : std::exp(u - (u + a) * std::log1p(u / a));
}

double published_lower_tail(double u, double a) {
  bounds::require_not_negative("u", u);
  bounds::require_not_negative("a", a);
  if (u > a) return std::numeric_limits<double>::quiet_NaN();
  return u == a ? std::exp(-a) : std::exp(-u + (u - a) * std::log1p(-u / a));
}

}  // namespace levykit
