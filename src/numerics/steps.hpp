#pragma once

#include <cmath>
#include <vector>

namespace levykit::numerics {

/// from × ratio, from × ratio², and so on, as far as they are short of `to`. All three are positive.
[[nodiscard]] inline std::vector<double> geometric_steps(double from, double to, double ratio) {
  std::vector<double> steps;
  const double count = std::log(to / from) / std::log(ratio);
  for (int step = 1; step < count - 1e-9; ++step) steps.push_back(from *= ratio);
  return steps;
}

}  // namespace levykit::numerics
