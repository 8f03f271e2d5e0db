#pragma once

#include "model/measure.hpp"
#include "numerics/random.hpp"

namespace levykit::simulation {

/// Exact draws from a Lévy measure on low < |x| <= high, where its mass must be finite.
class JumpSizes {
 public:
  JumpSizes(Model model, double low, double high);

  [[nodiscard]] double rate() const { return cumulative_.empty() ? 0 : cumulative_.back(); }
  void fill(numerics::RandomStream& random, std::span<double> sizes) const;

 private:
  /// A listed size, a stretch on which the density is a power of |x|, or one on which it is drawn by rejection.
  struct Cell {
    double sign = 1;
    double low = 0;
    double high = 0;
    double index = 0;  ///< Of the power law.
    const model::Panels* panels = nullptr;
    double floor = 0;  ///< Bounds on the density, for rejection.
    double ceiling = 0;
  };

  void add(const Cell& cell, double mass);
  void add_side(const model::Panels& panels, double sign, double low, double high);
  [[nodiscard]] static double draw(const Cell& cell, numerics::RandomStream& random);

  Model model_;  ///< Keeps the panels alive.
  std::vector<Cell> cells_;
  std::vector<double> cumulative_;
};

}  // namespace levykit::simulation
