#include "likelihood/lattice_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "likelihood/lattice_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::likelihood::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> d;

void normal_rows(const LatticeNormal& normal, std::span<double> laws) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t points = laws.size() / 4;
  const auto deviations = static_cast<std::size_t>(std::min<double>(8.5 * std::sqrt(normal.variance) + 2, points));
  const std::size_t reach = std::min(hwy::RoundUpTo(deviations, lanes), points / 2);
  const std::size_t first = points / 2 - reach;
  const auto inverse = hn::Set(d, 1 / normal.variance);
  const auto own_share = hn::Set(d, normal.own_variance / normal.variance);
  const auto stride = hn::Set(d, static_cast<double>(lanes));
  const auto minus_half = hn::Set(d, -0.5);

  // From one vector to the next a normal density is multiplied by a ratio that itself falls by a constant factor.
  auto offset = hn::Iota(d, static_cast<double>(first)) - hn::Set(d, normal.center);
  auto mass = hn::Set(d, normal.weight / std::sqrt(2 * std::numbers::pi * normal.variance)) *
              hn::Exp(d, minus_half * offset * offset * inverse);
  auto ratio = hn::Exp(d, minus_half * stride * (offset + offset + stride) * inverse);
  const auto fall = hn::Exp(d, hn::Neg(stride * stride * inverse));
  for (std::size_t i = first; i < first + 2 * reach; i += lanes) {
    const auto pull = offset * inverse;
    const auto widening = mass * hn::MulSub(offset, pull, hn::Set(d, 1)) * own_share;
    double* const at = laws.data() + i;
    hn::StoreU(hn::LoadU(d, at) + mass, d, at);
    hn::StoreU(hn::MulAdd(mass, pull, hn::LoadU(d, at + points)), d, at + points);
    hn::StoreU(hn::LoadU(d, at + 2 * points) + widening, d, at + 2 * points);
    hn::StoreU(hn::MulAdd(widening, hn::Set(d, normal.spread_slope), hn::LoadU(d, at + 3 * points)), d,
               at + 3 * points);
    offset = offset + stride;
    mass = mass * ratio;
    ratio = ratio * fall;
  }
}

void exponentials(std::span<const std::complex<double>> exponents, double time, std::complex<double>* out) {
  std::size_t k = 0;
  for (; k + hn::Lanes(d) <= exponents.size(); k += hn::Lanes(d)) {
    auto real = hn::Zero(d);
    auto imag = hn::Zero(d);
    hn::LoadInterleaved2(d, reinterpret_cast<const double*>(exponents.data() + k), real, imag);
    const auto length = hn::Exp(d, hn::Max(real * hn::Set(d, time), hn::Set(d, -700)));
    const auto angle = imag * hn::Set(d, time);
    hn::StoreInterleaved2(length * hn::Cos(d, angle), length * hn::Sin(d, angle), d,
                          reinterpret_cast<double*>(out + k));
  }
  for (; k < exponents.size(); ++k) out[k] = std::exp(time * exponents[k]);
}

}  // namespace levykit::likelihood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::likelihood {

HWY_EXPORT(normal_rows);
HWY_EXPORT(exponentials);

void add_normal(const LatticeNormal& normal, std::span<double> laws) {
  HWY_DYNAMIC_DISPATCH(normal_rows)(normal, laws);
}
void exponentiate(std::span<const std::complex<double>> exponents, double time, std::complex<double>* out) {
  HWY_DYNAMIC_DISPATCH(exponentials)(exponents, time, out);
}

}  // namespace levykit::likelihood
#endif
