#include "levykit/series/window.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace levykit {
namespace {

/// A size this many times the next is no part of the same curve.
constexpr double outlying_ratio = 1000;
constexpr std::size_t most_outliers = 3;
constexpr double widest_ratio = 1e12;

}  // namespace

Window window_between(double low, double high) {
  require(std::isfinite(low) && std::isfinite(high) && low < high,
          "`--window` is from {} to {}, which is empty or unbounded; give two finite sizes, the lower first", low,
          high);
  Window window;
  if (low < 0) window.push_back({-1, std::max(-high, 0.0), -low});
  if (high > 0) window.push_back({1, std::max(low, 0.0), high});
  return window;
}

Window window_around(const JumpSample& sample, const SizeTail& down, const SizeTail& up) {
  Window window;
  for (const int sign : {-1, 1}) {
    const SizeTail& tail = sign < 0 ? down : up;
    if (tail.total() == 0) continue;
    double near = tail.magnitude_with(tail.total());
    double far = tail.magnitude_with(0);
    for (std::size_t i = 1; i <= most_outliers && tail.exact.size() >= 20; ++i)
      if (tail.exact.rbegin()[i - 1] > outlying_ratio * tail.exact.rbegin()[i]) far = tail.exact.rbegin()[i];
    // That no jump was seen just above the threshold is evidence too.
    if (const double seen = sample.visibility.size_seen_for(0.01); seen > 0) {
      if (far <= seen) continue;
      near = seen;
      far = std::max(far, 1.25 * sample.visibility.size_seen_for(0.05));
    } else {
      near = std::max({near - sample.rounding / 2, near / 2, far / widest_ratio});
    }
    far += sample.rounding / 2;
    const double slack = far < 1.001 * near ? 1.05 : 1;
    window.push_back({sign, near / slack, far * slack});
  }
  return window;
}

}  // namespace levykit
