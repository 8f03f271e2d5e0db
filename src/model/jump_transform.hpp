#pragma once

#include "model/panels.hpp"
#include "numerics/legendre.hpp"

namespace levykit::model {

/// ∫ (exp(iux) - 1) ν(dx) over one side, for a density with no closed form. Jumps below 1/u go through Taylor's series,
/// which does not cancel, and the others through Filon's rule, which needs no more panels as u grows.
class JumpTransform {
 public:
  /// If `compensated`, iux is taken from the integrand for x up to 1.
  JumpTransform(const Panels& panels, bool compensated);

  /// For u > 0.
  [[nodiscard]] std::complex<double> at(double u) const;

 private:
  static constexpr std::size_t taylor_terms = 18;

  struct Edge {
    double mass_above = 0;
    double peak_above = 0;                          ///< The largest density in the panels beyond.
    std::array<double, taylor_terms + 1> taylor{};  ///< ∫ (x/edge)^k / k! dν below the edge.
    numerics::Legendre<double> coefficients{};      ///< Of the panel that starts here.
    std::size_t degree = 0;
  };

  const Panels& panels_;
  bool compensated_;
  std::vector<Edge> edges_;
};

}  // namespace levykit::model
