#pragma once

#include "model/measure.hpp"
#include "numerics/legendre.hpp"

namespace levykit::model {

/// The characteristic function φ of an increment less its straight line, ready for inversion at any x.
///
/// What inverts badly or has a closed form is taken out: without diffusion, the paths with no jump or one; and a normal
/// law with the mass and mean of the rest. The remainder r(u) is followed by polynomials on panels that are halved
/// until they fit. They shrink geometrically towards 0 under a heavy tail, and grow geometrically where a short step
/// makes φ decay slowly. Each is integrated against exp(-iux) exactly, so the error is the same at every x.
class Spectrum {
 public:
  Spectrum(const Model& model, double time);

  /// ∫ r(u) u^-order exp(-iux) du over u > 0, for order 0, 1 or (with a mean) 2.
  [[nodiscard]] std::complex<double> integral(std::size_t order, double x) const;

  double no_jump = 0;  ///< The probability of no jump if those paths are taken out, else 0.
  double weight = 1;   ///< The mass of the normal law.
  double centre = 0;   ///< Its mean.
  double spread = 0;   ///< Its standard deviation.
  double error = 0;    ///< An estimate for order 1.
  bool has_mean = false;

 private:
  using Complex = std::complex<double>;

  struct Panel {
    double low = 0;
    double high = 0;
    double carrier = 0;  ///< The polynomials follow r(u) exp(-iu carrier), which turns slowly.
    std::array<numerics::Legendre<Complex>, 3> orders{};
    double error = 0;
    bool fits = false;
    bool negligible = false;
  };

  [[nodiscard]] Complex log_characteristic(double u) const;
  [[nodiscard]] Complex remainder(double u, Complex logarithm) const;
  [[nodiscard]] Panel fit(double low, double high) const;
  void choose_normal(double highest);
  /// Returns whether the remainder is negligible there.
  bool cover(double low, double high, int depth);
  void cover_start();

  Model model_;
  double time_;
  double expected_jumps_ = infinity;
  bool closed_form_ = true;
  std::size_t budget_ = 0;
  std::vector<Panel> panels_;
  std::size_t smooth_from_ = 0;  ///< From this panel on, the remainder does not oscillate.
};

}  // namespace levykit::model
