#pragma once

#include "fit/sample.hpp"
#include "levykit/estimate/estimate.hpp"
#include "levykit/fit/fit.hpp"

namespace levykit::fitting {

/// The non-parametric estimate at sizes spread over those that the data shows.
class Reference {
 public:
  /// Sizes up to `above` are left out. The estimate must outlive this.
  Reference(const Estimate& estimate, double above);

  /// Says whether the fit's Lévy density stays inside the band, if there is one.
  void compare(FamilyFit& fit) const;

  /// Least squares of the log density, weighted by the estimate's precision.
  [[nodiscard]] FamilyFit fit(const std::string& family, const Sample& sample) const;

 private:
  [[nodiscard]] Model with_diffusion(const Model& jumps, const Sample& sample) const;

  const Estimate& estimate_;
  std::vector<double> sizes_;
  std::vector<double> errors_;  ///< Of the log density.
  Band band_;
  double nearest_ = Model::unbounded;
};

}  // namespace levykit::fitting
