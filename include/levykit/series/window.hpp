#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "levykit/series/size_tail.hpp"

namespace levykit {

/// The magnitudes on one side of zero over which a density is estimated. Both ends belong to it.
struct SideWindow {
  int sign = 1;
  double near = 0;
  double far = 0;

  [[nodiscard]] bool contains(double size) const { return size != 0 && sign * size >= near && sign * size <= far; }

  static constexpr auto fields() {
    return std::tuple{field("sign", &SideWindow::sign, "-1 below zero, 1 above"),
                      field("near", &SideWindow::near, "The least magnitude"),
                      field("far", &SideWindow::far, "The greatest magnitude")};
  }
};

/// One or both sides, the lower first.
using Window = std::vector<SideWindow>;

/// The sizes from `low` to `high`, cut at zero if they span it.
[[nodiscard]] Window window_between(double low, double high);

/// On each side that has jumps, from the smallest that could be seen to the largest. A few far outliers are left out.
[[nodiscard]] Window window_around(const JumpSample& sample, const SizeTail& down, const SizeTail& up);

}  // namespace levykit
