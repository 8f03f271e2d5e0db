#include "model/closed_forms.hpp"

#include <numbers>

#include "numerics/special.hpp"

namespace levykit::model {
namespace {

using Complex = std::complex<double>;
using std::numbers::pi;

/// (exp(power z) - 1)/power, and its limit z.
Complex scaled_expm1(double power, Complex z) { return power == 0 ? z : numerics::expm1(power * z) / power; }

}  // namespace

TemperedStable::TemperedStable(double index, Half down, Half up) : index_(index), halves_{down, up} {
  for (const Side side : both_sides) {
    const auto [weight, decay] = half(side);
    const auto at = static_cast<std::size_t>(side);
    log_weights_[at] = std::log(weight);
    if (decay == 0) {
      amplitudes_[at] = index == 1 || weight == 0 ? weight : weight * std::tgamma(-index);
    } else {
      amplitudes_[at] = index < 1 ? -whole_moment(side, 1) * decay : whole_moment(side, 2) * decay * decay / index;
    }
  }
}

double TemperedStable::whole_moment(Side side, double order) const {
  const auto [weight, decay] = half(side);
  if (weight == 0) return 0;
  if (index_ == 0 && order == 1) return weight / decay;
  return weight * std::exp(numerics::log_gamma(order - index_) + (index_ - order) * std::log(decay));
}

double TemperedStable::log_density(Side side, double size) const {
  return log_weights_[static_cast<std::size_t>(side)] - half(side).decay * size - (1 + index_) * std::log(size);
}

Shape TemperedStable::shape(Side side) const {
  if (half(side).weight == 0) return {};
  return {.has_jumps = true, .head_index = index_, .tail_index = half(side).decay > 0 ? infinity : index_};
}

std::vector<double> TemperedStable::knots(Side side) const {
  return {half(side).decay > 0 ? std::max(1.0, -1 - index_) / half(side).decay : 1};
}

// Cont & Tankov (2004), proposition 4.2, arranged to stay accurate as the index passes 0 and 1.
Complex TemperedStable::half_exponent(Side side, double u) const {
  const double amplitude = amplitudes_[static_cast<std::size_t>(side)];
  if (amplitude == 0 || u == 0) return 0;
  if (half(side).decay == 0) {
    if (index_ == 1)
      return amplitude * Complex(-pi / 2 * std::abs(u), u * (1 - std::numbers::egamma - std::log(std::abs(u))));
    return amplitude * std::polar(std::pow(std::abs(u), index_), -std::copysign(pi / 2 * index_, u));
  }
  const Complex shift(0, -u / half(side).decay);
  const Complex logarithm = numerics::log1p(shift);
  if (index_ < 1) return amplitude * scaled_expm1(index_, logarithm);
  return amplitude * ((1.0 + shift) * scaled_expm1(index_ - 1, logarithm) - shift);
}

Complex TemperedStable::exponent(double u) const { return half_exponent(Side::up, u) + half_exponent(Side::down, -u); }

double TemperedStable::own_drift() const {
  if (index_ >= 1) return 0;
  if (!has_mean()) return (half(Side::up).weight - half(Side::down).weight) / (1 - index_);
  return whole_moment(Side::up, 1) - whole_moment(Side::down, 1);
}

double NormalJumps::log_density(Side side, double size) const {
  const double z = (sign_of(side) * size - mean) / sd;
  return std::log(rate / sd / std::sqrt(2 * pi)) - z * z / 2;
}

Shape NormalJumps::shape(Side /*side*/) const {
  return rate > 0 ? Shape{.has_jumps = true, .head_index = -1} : Shape{};
}

std::vector<double> NormalJumps::knots(Side side) const {
  const double mode = sign_of(side) * mean;
  return {mode > sd / 2 ? mode : sd / (1 + std::abs(mode) / sd)};
}

Complex NormalJumps::exponent(double u) const { return rate * numerics::expm1({-sd * sd * u * u / 2, u * mean}); }

double NormalInverseGaussian::log_density(Side side, double size) const {
  return std::log(alpha * delta / pi * numerics::scaled_bessel_k1(alpha * size) / size) -
         (alpha - sign_of(side) * beta) * size;
}

Complex NormalInverseGaussian::exponent(double u) const {
  const Complex growth(u * u, -2 * beta * u);
  return -delta * growth / (gamma + std::sqrt(gamma * gamma + growth));
}

double Meixner::log_density(Side side, double size) const {
  return std::log(-2 * d / size / std::expm1(-2 * pi * size / a)) - (pi - sign_of(side) * b) * size / a;
}

Complex Meixner::exponent(double u) const {
  const double v = a * u / 2;
  const double skew = std::tan(b / 2);
  if (std::abs(v) > 20) return -2 * d * (std::abs(v) - std::numbers::ln2 + std::log(Complex(1, v > 0 ? -skew : skew)));
  return -2 * d * numerics::log1p({2 * std::sinh(v / 2) * std::sinh(v / 2), -skew * std::sinh(v)});
}

double LognormalJumps::log_density(Side side, double size) const {
  if (side != direction) return -infinity;
  const double z = (std::log(size) - log_mean) / log_sd;
  return std::log(rate / (size * log_sd * std::sqrt(2 * pi))) - z * z / 2;
}

std::vector<double> LognormalJumps::knots(Side /*side*/) const {
  return {std::exp(log_mean - 9 * log_sd), std::exp(log_mean - log_sd), std::exp(log_mean),
          std::exp(log_mean + log_sd)};
}

double LognormalJumps::own_drift() const {
  return sign_of(direction) * rate * std::exp(log_mean + log_sd * log_sd / 2);
}

ParetoJumps::ParetoJumps(Side direction, double rate, double alpha, double minimum)
    : direction(direction), rate(rate), alpha(alpha), minimum(minimum), at_split_(high_exponent(split)) {}

// α E_(α+1)(-iz) - 1, by the exponential integral's continued fraction.
std::complex<double> ParetoJumps::high_exponent(double z) const {
  double real = 0;
  double imag = 0;
  for (int k = 6 + static_cast<int>(220 / z); k >= 0; --k) {
    real = alpha + 1 + 2 * k - real;
    imag = -z - imag;
    const double factor = (k == 0 ? alpha : k * (alpha + k)) / (real * real + imag * imag);
    real *= factor;
    imag *= -factor;
  }
  return std::complex(real, imag) * std::polar(1.0, z) - 1.0;
}

// At a low frequency, the sizes up to split/z go through Taylor's series, and the larger ones are Pareto again.
std::complex<double> ParetoJumps::exponent(double u) const {
  const double z = std::abs(u) * minimum;
  if (z == 0) return 0;
  std::complex<double> sum = z >= split ? high_exponent(z) : 0;
  if (z < split) {
    const double log_reach = std::log(split / z);
    const double far_share = std::exp(-alpha * log_reach);
    sum = far_share * at_split_;
    std::complex<double> turn = 1;
    double at_minimum = 1;
    double at_reach = far_share;
    for (int k = 1; k <= 34; ++k) {
      turn = {-turn.imag(), turn.real()};
      at_minimum *= z / k;
      at_reach *= split / k;
      const double growth = (k - alpha) * log_reach;
      const double integral = std::abs(growth) > 0.5
                                  ? (at_reach - at_minimum) / (k - alpha)
                                  : at_minimum * log_reach * (growth == 0 ? 1 : std::expm1(growth) / growth);
      sum += turn * (alpha * integral);
    }
  }
  return rate * (u * sign_of(direction) > 0 ? sum : std::conj(sum));
}

double ParetoJumps::log_density(Side side, double size) const {
  if (side != direction || size < minimum) return -infinity;
  return std::log(rate * alpha / minimum) - (1 + alpha) * std::log(size / minimum);
}

Shape ParetoJumps::shape(Side side) const {
  if (side != direction || rate == 0) return {};
  return {.has_jumps = true, .reaches_zero = false, .tail_index = alpha};
}

double ParetoJumps::own_drift() const {
  return alpha > 1 ? sign_of(direction) * rate * minimum * alpha / (alpha - 1) : Measure::own_drift();
}

}  // namespace levykit::model
