#pragma once

#include <vector>

#include "series/rows.hpp"

namespace levykit::series {

/// Runs of consecutive moves in open hours, from all along the rows.
struct Look {
  static constexpr std::size_t usual_size = 4096;

  Look(const Rows& rows, const Calendar& calendar, std::size_t most = usual_size);

  std::vector<double> sizes;
  std::vector<double> waits;
  std::vector<double> changes;  ///< Of the value itself, on which a price grid shows.
};

/// A quantile of the magnitudes that are not 0.
[[nodiscard]] double typical_size(const std::vector<double>& sizes, double share);

}  // namespace levykit::series
