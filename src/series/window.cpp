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

Window window_around(const JumpSample& sample) {
  Window window;
  for (const int sign : {-1, 1}) {
    double near = HUGE_VAL;
    std::array<double, most_outliers + 1> largest{};
    std::size_t count = 0;
    const auto see = [&](double least, double most) {
      ++count;
      near = std::min(near, least);
      if (most <= largest.back()) return;
      largest.back() = most;
      std::ranges::sort(largest, std::greater{});
    };
    for (const double size : sample.sizes)
      if (sign * size > 0) see(sign * size, sign * size);
    for (const SizeCell& cell : sample.cells)
      if (sign * cell.low > 0)
        see(std::min(sign * cell.low, sign * cell.high), std::max(sign * cell.low, sign * cell.high));
    if (count == 0) continue;

    double far = largest[0];
    for (std::size_t i = 1; i < largest.size() && count >= 20; ++i)
      if (largest[i - 1] > outlying_ratio * largest[i]) far = largest[i];
    // That no jump was seen just above the threshold is evidence too.
    if (const double seen = sample.visibility.size_seen_for(0.01); seen > 0)
      near = std::min(seen, far);
    else
      near = std::max({near - sample.rounding / 2, near / 2, far / widest_ratio});
    far += sample.rounding / 2;
    const double slack = far < 1.001 * near ? 1.05 : 1;
    window.push_back({sign, near / slack, far * slack});
  }
  return window;
}

}  // namespace levykit
