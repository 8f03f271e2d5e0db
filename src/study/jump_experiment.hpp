#pragma once

#include "levykit/simulate/sampler.hpp"
#include "projection/known_density.hpp"
#include "study/measure.hpp"

namespace levykit::study {

/// The process of the studies that are given none.
[[nodiscard]] Model usual_model();

/// Refuses a list that is empty, long, or not positive and increasing.
void check_increasing(const char* flag, std::span<const double> values);

/// Exact jumps of a known process in a window.
class JumpExperiment {
 public:
  JumpExperiment(const Model& model, const std::optional<std::array<double, 2>>& window);

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] double rate() const { return rate_; }
  /// The process and the window, in words.
  [[nodiscard]] const std::string& setting() const { return setting_; }
  /// The jumps during the time in which `expected_jumps` are expected in the window.
  [[nodiscard]] JumpSample draw(Seed seed, double expected_jumps) const;
  /// Refuses a study that would draw too many jumps in one run or in all.
  void require_affordable(double expected_jumps, double runs) const;

 private:
  Window window_;
  double rate_;
  JumpSampler sampler_;
  std::string setting_;
};

/// The options of one fixed model, of degree 1 unless another is given.
[[nodiscard]] ProjectionOptions fixed_model(const BasisOptions& basis, int cells);

/// The squared distance between two projections on one model.
[[nodiscard]] double squared_distance(const Projection& one, const Projection& other);

/// The true projection on every model of a collection, from which any estimate's loss follows.
class Losses {
 public:
  Losses(const projection::KnownDensity& density, std::vector<ModelRisk> models);

  /// The squared distance from the estimate to the density.
  [[nodiscard]] double operator()(const Projection& estimate) const;

 private:
  std::vector<ModelRisk> models_;
  std::vector<Projection> projections_;
};

/// The slope of log y on log x by least squares.
[[nodiscard]] Measured log_slope(const StudyCurve& curve);

}  // namespace levykit::study
