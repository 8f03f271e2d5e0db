#include "numerics/legendre.hpp"

#include <algorithm>
#include <utility>

namespace levykit::numerics {
namespace {

using Complex = std::complex<double>;
constexpr std::size_t size = GaussRule::size;

/// The spherical Bessel functions j_0 to j_(count-1) at z >= 0, to an absolute error of rounding.
Legendre<double> spherical_bessels(double z, std::size_t count) {
  Legendre<double> j{};
  if (z < 0.01) {
    double leading = 1;
    for (std::size_t n = 0; n < 8; leading *= z / (2 * ++n + 1))
      j[n] = leading * (1 - z * z / (4 * n + 6) * (1 - z * z / (8 * n + 20)));
    return j;
  }
  const double inverse = 1 / z;
  const double first = std::sin(z) * inverse;
  const double second = (first - std::cos(z)) * inverse;
  if (z > count) {
    j[0] = first;
    j[1] = second;
    for (std::size_t n = 2; n < count; ++n) j[n] = (2 * n - 1) * inverse * j[n - 1] - j[n - 2];
    return j;
  }
  // Below the order the recurrence is stable only downwards (Miller).
  double above = 0;
  double current = 1;
  for (int n = std::max<int>(count + 2, static_cast<int>(9 + 2 * z)); n > 0; --n) {
    above = std::exchange(current, (2 * n + 1) * inverse * current - above);
    if (n <= static_cast<int>(size)) j[n - 1] = current;
  }
  const double scale = std::abs(first) > std::abs(second) ? first / j[0] : second / j[1];
  for (double& value : j) value *= scale;
  return j;
}

/// Uses ∫ P_n(t) exp(izt) dt = 2 i^n j_n(z).
template <class Number>
Complex filon(const Legendre<Number>& p, double z, std::size_t count) {
  const Legendre<double> j = spherical_bessels(std::abs(z), count);
  std::array<Number, 4> sums{};
  for (std::size_t n = 0; n < count; ++n) sums[n % 4] += p[n] * j[n];
  const Complex odd = (sums[1] - sums[3]) * std::copysign(1.0, z);
  return 2.0 * (Complex(sums[0] - sums[2]) + Complex(-odd.imag(), odd.real()));
}

}  // namespace

Legendre<double> legendre_polynomials(double t) {
  Legendre<double> p{1, t};
  for (std::size_t n = 2; n < size; ++n) p[n] = ((2 * n - 1) * t * p[n - 1] - (n - 1) * p[n - 2]) / n;
  return p;
}

const Legendre<Legendre<double>>& legendre_transform() {
  static const auto transform = [] {
    Legendre<Legendre<double>> rows{};
    for (std::size_t i = 0; i < size; ++i) {
      const Legendre<double> p = legendre_polynomials(gauss_rule().nodes[i]);
      for (std::size_t n = 0; n < size; ++n) rows[n][i] = (n + 0.5) * gauss_rule().weights[i] * p[n];
    }
    return rows;
  }();
  return transform;
}

Legendre<double> nodes_between(double low, double high) {
  Legendre<double> nodes = gauss_rule().nodes;
  for (double& node : nodes) node = low + (high - low) / 2 * (1 + node);
  return nodes;
}

Complex fourier_integral(const Legendre<double>& p, double z, std::size_t count) { return filon(p, z, count); }
Complex fourier_integral(const Legendre<Complex>& p, double z) { return filon(p, z, size); }

// Integration by parts gives terms at each end; those of the lower end follow the recurrence of the Bessel functions.
Complex fourier_integral_onwards(const Legendre<Complex>& p, double z) {
  const Complex inverse(0, -1 / z);
  Complex before = -inverse;
  Complex current = inverse + inverse * inverse;
  Complex sum = p[0] * before + p[1] * current;
  for (std::size_t n = 2; n < size; ++n) {
    before = std::exchange(current, before - (2.0 * n - 1) * inverse * current);
    sum += p[n] * current;
  }
  return sum * std::polar(1.0, -z);
}

}  // namespace levykit::numerics
