#include "numerics/roots.hpp"

#include <boost/math/tools/minima.hpp>
#include <boost/math/tools/toms748_solve.hpp>

namespace levykit::numerics {

double find_root(const std::function<double(double)>& f, double low, double high, double tolerance) {
  std::uintmax_t iterations = 300;
  const auto close = [&](double a, double b) {
    return std::abs(b - a) <= std::max(tolerance, 1e-15 * std::min(std::abs(a), std::abs(b)));
  };
  const auto [left, right] = boost::math::tools::toms748_solve(f, low, high, close, iterations);
  return left + (right - left) / 2;
}

Minimum find_minimum(const std::function<double(double)>& f, double low, double high, int bits) {
  std::uintmax_t iterations = 200;
  const auto [at, value] = boost::math::tools::brent_find_minima(f, low, high, bits, iterations);
  return {at, value};
}

}  // namespace levykit::numerics
