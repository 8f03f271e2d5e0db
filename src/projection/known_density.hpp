#pragma once

#include "levykit/projection/exact_risk.hpp"

namespace levykit::projection {

/// The given window, or else one side from where jumps come at most 10 times per unit of time to where they are 50
/// times rarer.
[[nodiscard]] Window window_for(const Model& model, const std::optional<std::array<double, 2>>& given);

/// The magnitude beyond which jumps on this side come at this rate, which must be below their whole rate.
[[nodiscard]] double size_with_rate(const Model& model, Side side, double rate);

/// Jumps per unit of time.
[[nodiscard]] double rate_in(const Model& model, const Window& window);

[[nodiscard]] inline Side side_of(const SideWindow& side) { return side.sign > 0 ? Side::up : Side::down; }

/// A process's Lévy density s against the reference measure, on a window where it meets Assumption 1.
class KnownDensity {
 public:
  KnownDensity(Model model, Window window, ProjectionOptions options);

  /// The true projection on one model (2.9). Its one score holds the true V_m.
  [[nodiscard]] Projection projection(int cells, int degree) const;
  /// Those of every model that the options ask for.
  [[nodiscard]] std::vector<ModelRisk> risks(double duration) const;
  [[nodiscard]] ModelRisk risk(const ModelScore& score, double duration) const;

  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] double squared_norm() const { return squared_norm_; }
  [[nodiscard]] double largest() const { return largest_; }

 private:
  [[nodiscard]] Projection project_with(const ProjectionOptions& options) const;
  void add_breaks(const SideWindow& side, double low, double high, double tolerance, int halvings_left);
  void measure(const Basis& basis, std::size_t side_index);

  Model model_;
  Window window_;
  ProjectionOptions options_;
  std::vector<double> breaks_;
  double squared_norm_ = 0;
  double largest_ = 0;
};

}  // namespace levykit::projection
