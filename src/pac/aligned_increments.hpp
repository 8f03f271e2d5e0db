#pragma once

#include "levykit/pac/learn.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {

/// The moves of several columns over the same steps, in order of time.
struct AlignedIncrements {
  std::vector<std::string> names;  ///< The target's first.
  std::vector<std::vector<double>> columns;
  double step = 1;  ///< The time that a move covers, on average.
  bool is_regular = true;
  Input input;
  std::vector<Warning> warnings;

  [[nodiscard]] Sample sample() const { return {{columns.begin() + 1, columns.end()}, columns.front()}; }
};

/// Only the times decide which moves count, so that every column keeps the same ones. Moves across holes and closed
/// hours are left out, with a warning.
[[nodiscard]] AlignedIncrements aligned_increments(const LearnData& data, const LearnOptions& options);

}  // namespace levykit::pac
