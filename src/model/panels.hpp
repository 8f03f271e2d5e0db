#pragma once

#include "model/measure.hpp"

namespace levykit::model {

/// One side of a Lévy density, cut into panels on each of which one Gauss rule is exact to rounding. Below the first
/// and beyond the last, the density is a power of |x| or nothing.
class Panels {
 public:
  Panels(const Measure& measure, Side side);

  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] double density(double size) const { return std::exp(measure_.log_density(side_, size)); }
  [[nodiscard]] double moment(double power, double low, double high) const;
  [[nodiscard]] double integrate(const std::function<double(double)>& f, double low, double high) const;

 private:
  static constexpr std::size_t tabulated_powers = 3;

  [[nodiscard]] double log_mass(double size) const { return measure_.log_density(side_, size) + std::log(size); }
  void march(double direction, double limit, double floor);
  void subdivide(double low, double high, double floor);
  void tabulate();
  [[nodiscard]] std::size_t panel_of(double size) const;
  [[nodiscard]] double panel_moment(double power, double low, double high) const;
  [[nodiscard]] double outer_moment(double edge, double index, double power, double low, double high) const;
  [[nodiscard]] double outer_integral(const std::function<double(double)>& integrand, double from, double to) const;

  const Measure& measure_;
  Side side_;
  Shape shape_;
  double first_knot_ = 0;
  double last_knot_ = 0;
  std::vector<double> edges_;
  /// The moments of the panels below and above each edge. With both, a small difference never comes from large sums.
  std::array<std::vector<double>, tabulated_powers> below_, above_;
};

}  // namespace levykit::model
