#pragma once

#include <complex>
#include <vector>

#include "numerics/quadrature.hpp"
#include "pac/process_norms.hpp"

namespace levykit::pac {

/// E|X| for X = Z_u - Z'_t + offset, where Z and Z' are independent centred copies of a real process, from
/// E|X| = (2/π) ∫ (1 - Re E exp(ixX)) / x² dx. Wherever the integrand oscillates too fast for the rule, and beyond
/// both ends of the rule, a bound stands in for it. So the result is exact to about 9 digits, or else too large.
class AbsoluteMean {
 public:
  /// For u + t from `shortest` to `longest`, both positive, and offsets up to `farthest` in size.
  AbsoluteMean(const Model& model, double shortest, double longest, double farthest);

  [[nodiscard]] double operator()(double u, double t, double offset) const;

 private:
  using Nodes = std::array<double, numerics::GaussRule::size>;
  struct Panel {
    Nodes frequency, weight, decay, turn;  ///< The last two are the parts of the centred exponent.
    double total_weight = 0;
    double least_decay = 0;  ///< The real part nearest 0.
    double roughness = 0;    ///< How far the exponent is from a polynomial that the rule integrates; 0 if near.
  };

  void add_panel(const Model& model, double log_low, double log_high);

  std::vector<Panel> panels_;
  double lowest_ = 0;
  double highest_ = 0;
  double head_per_time_ = 0;
};

}  // namespace levykit::pac
