#pragma once

#include <optional>
#include <span>
#include <vector>

namespace levykit::fitting {

/// The values with low < x <= high.
struct Cell {
  double low = 0;
  double high = 0;
  double count = 0;
  double sum = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
};

/// Data in standard units, counted in some hundreds of narrow cells. A likelihood of cells costs the same for any
/// amount of data, is bounded, and is right for rounded values, since cells end halfway between those.
struct Sample {
  bool is_events = false;
  double unit = 1;  ///< A standard size of 1, in the data's units; negative if the data was mirrored.
  double time = 1;  ///< A standard time of 1: a step, or the mean wait for an event.
  double count = 0;
  std::vector<Cell> cells;  ///< In order. They cover all reals for increments, and |x| > `threshold` for events.
  double threshold = 0;
  double centre = 0;      ///< The median increment.
  double least = 0;       ///< The smallest positive value.
  double tied_share = 0;  ///< Of the values that each make up a percent of the data or more.
  bool is_one_sided = false;
  bool has_zeros = false;  ///< Among increments of one sign.
};

[[nodiscard]] Sample sample_of_increments(std::span<const double> increments, double step);
/// Without `above`, the threshold is the smallest size.
[[nodiscard]] Sample sample_of_events(std::span<const double> sizes, double duration, std::optional<double> above);

}  // namespace levykit::fitting
