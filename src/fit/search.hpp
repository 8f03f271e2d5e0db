#pragma once

#include "fit/coordinates.hpp"

namespace levykit::fitting {

/// What a family is fitted by: numbers that depend on the model, and a score of those numbers.
struct Objective {
  std::function<std::vector<double>(const Model&)> predict;
  std::function<double(std::span<const double> predictions)> score;
  /// The score's slope in prediction j, and its expected curvature there.
  std::function<std::array<double, 2>(std::size_t j, double prediction)> derivatives;
  double size = 1;  ///< About how many observations the score stands for.
};

/// The likelihood of the sample's cells, which must outlive it.
[[nodiscard]] Objective likelihood_of(const Sample& sample);

struct Solution {
  Point point;
  std::vector<double> predictions;
  std::vector<Point> slopes;  ///< Of the predictions, in each coordinate.
  std::vector<Point> axes;    ///< Independent errors of the point, each one standard deviation long.
  bool converged = false;
  bool identified = false;
};

/// Scores every start, climbs from the `climbs` best, and keeps the highest summit.
[[nodiscard]] Solution search(const Coordinates& coordinates, const Objective& objective, std::size_t climbs);

/// A model in standard units, in those of the data.
[[nodiscard]] Model in_data_units(const Model& model, const Sample& sample);

}  // namespace levykit::fitting
