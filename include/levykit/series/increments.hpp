#pragma once

#include <vector>

#include "levykit/series/observations.hpp"

namespace levykit {

/// The moves of a series in order of time, for the jobs that need each of them. For events, the non-zero sizes.
/// Ties are merged, ticks resampled and moves across holes left out, exactly as for an estimate.
struct Increments {
  std::vector<double> sizes;
  std::vector<double> times;         ///< When each move ended. Empty if the series has no times.
  std::vector<std::uint8_t> closed;  ///< 1 for a move across closed hours. Empty if there is none.
  double duration = 0;               ///< The time observed.
  Input input;
  std::vector<Warning> warnings;

  /// The time that one move stands for, on average.
  [[nodiscard]] double step() const { return duration / static_cast<double>(sizes.size()); }
};

[[nodiscard]] Increments increments_of(const Observations& observations, const SeriesOptions& options);

}  // namespace levykit
