#pragma once

#include "model/measure.hpp"

// The measures behind the named families.
namespace levykit::model {

/// The density weight exp(-decay |x|) / |x|^(1 + index) on each side: gamma, variance gamma, CGMY, inverse Gaussian,
/// stable, and exponential sizes.
class TemperedStable final : public Measure {
 public:
  struct Half {
    double weight = 0;
    double decay = 0;
    bool operator==(const Half&) const = default;
  };

  TemperedStable(double index, Half down, Half up);

  [[nodiscard]] double index() const { return index_; }
  [[nodiscard]] const Half& half(Side side) const { return halves_[static_cast<std::size_t>(side)]; }
  /// weight Γ(order - index) decay^(index - order): the moment of this order, where it is finite.
  [[nodiscard]] double whole_moment(Side side, double order) const;

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side side) const override;
  [[nodiscard]] std::vector<double> knots(Side side) const override;
  [[nodiscard]] bool is_symmetric() const override { return halves_[0] == halves_[1]; }
  [[nodiscard]] std::complex<double> exponent(double u) const override;
  [[nodiscard]] double own_drift() const override;
  [[nodiscard]] bool has_closed_exponent() const override { return true; }

 private:
  [[nodiscard]] std::complex<double> half_exponent(Side side, double u) const;

  double index_;
  std::array<Half, 2> halves_;
  std::array<double, 2> log_weights_{};
  std::array<double, 2> amplitudes_{};  ///< The factor before each side's exponent.
};

class NormalJumps final : public Measure {
 public:
  NormalJumps(double rate, double mean, double sd) : rate(rate), mean(mean), sd(sd) {}

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side side) const override;
  [[nodiscard]] std::vector<double> knots(Side side) const override;
  [[nodiscard]] bool is_symmetric() const override { return mean == 0; }
  [[nodiscard]] std::complex<double> exponent(double u) const override;
  [[nodiscard]] double own_drift() const override { return rate * mean; }
  [[nodiscard]] bool has_closed_exponent() const override { return true; }

  const double rate, mean, sd;
};

class NormalInverseGaussian final : public Measure {
 public:
  NormalInverseGaussian(double alpha, double beta, double delta)
      : alpha(alpha), beta(beta), delta(delta), gamma(std::sqrt((alpha - beta) * (alpha + beta))) {}

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side /*side*/) const override { return {.has_jumps = true, .head_index = 1}; }
  [[nodiscard]] std::vector<double> knots(Side /*side*/) const override { return {1 / alpha}; }
  [[nodiscard]] bool is_symmetric() const override { return beta == 0; }
  [[nodiscard]] std::complex<double> exponent(double u) const override;
  [[nodiscard]] double own_drift() const override { return delta * beta / gamma; }
  [[nodiscard]] bool has_closed_exponent() const override { return true; }

  const double alpha, beta, delta, gamma;
};

class Meixner final : public Measure {
 public:
  Meixner(double a, double b, double d) : a(a), b(b), d(d) {}

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side /*side*/) const override { return {.has_jumps = true, .head_index = 1}; }
  [[nodiscard]] std::vector<double> knots(Side /*side*/) const override { return {a / 4}; }
  [[nodiscard]] bool is_symmetric() const override { return b == 0; }
  [[nodiscard]] std::complex<double> exponent(double u) const override;
  [[nodiscard]] double own_drift() const override { return a * d * std::tan(b / 2); }
  [[nodiscard]] bool has_closed_exponent() const override { return true; }

  const double a, b, d;
};

class LognormalJumps final : public Measure {
 public:
  LognormalJumps(Side direction, double rate, double log_mean, double log_sd)
      : direction(direction), rate(rate), log_mean(log_mean), log_sd(log_sd) {}

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side side) const override { return {.has_jumps = side == direction && rate > 0}; }
  [[nodiscard]] std::vector<double> knots(Side side) const override;
  [[nodiscard]] double own_drift() const override;

  const Side direction;
  const double rate, log_mean, log_sd;
};

class ParetoJumps final : public Measure {
 public:
  ParetoJumps(Side direction, double rate, double alpha, double minimum);

  [[nodiscard]] double log_density(Side side, double size) const override;
  [[nodiscard]] Shape shape(Side side) const override;
  [[nodiscard]] std::vector<double> knots(Side /*side*/) const override { return {minimum}; }
  [[nodiscard]] std::complex<double> exponent(double u) const override;
  [[nodiscard]] double own_drift() const override;

  const Side direction;
  const double rate, alpha, minimum;

 private:
  /// The exponent for a rate and a minimum of 1, at a frequency of `split` or more.
  [[nodiscard]] std::complex<double> high_exponent(double z) const;

  static constexpr double split = 4;
  std::complex<double> at_split_;
};

}  // namespace levykit::model
