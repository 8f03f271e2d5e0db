#include "numerics/fft.hpp"

#include <array>
#include <bit>
#include <cstdint>
#include <mutex>
#include <numbers>
#include <stdexcept>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/fft.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::numerics::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class D>
void butterflies(D d, std::size_t size, const double* twiddles, const double* from, double* to) {
  const std::size_t half = size / 2;
  for (std::size_t k = 0; k < half; k += hn::Lanes(d)) {
    const auto a_real = hn::LoadU(d, from + k);
    const auto b_real = hn::LoadU(d, from + half + k);
    const auto a_imag = hn::LoadU(d, from + size + k);
    const auto b_imag = hn::LoadU(d, from + size + half + k);
    const auto w_real = hn::LoadU(d, twiddles + k);
    const auto w_imag = hn::LoadU(d, twiddles + half + k);
    const auto real = a_real - b_real;
    const auto imag = a_imag - b_imag;
    hn::StoreInterleaved2(a_real + b_real, hn::NegMulAdd(imag, w_imag, real * w_real), d, to + 2 * k);
    hn::StoreInterleaved2(a_imag + b_imag, hn::MulAdd(real, w_imag, imag * w_real), d, to + size + 2 * k);
  }
}

/// One stage of Pease's constant-geometry transform. Each array holds its real parts, then its imaginary parts.
void stage(std::size_t size, const double* twiddles, const double* from, double* to) {
  const hn::ScalableTag<double> d;
  if (size >= 2 * hn::Lanes(d)) return butterflies(d, size, twiddles, from, to);
  butterflies(hn::CappedTag<double, 1>(), size, twiddles, from, to);
}

}  // namespace levykit::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::numerics {

HWY_EXPORT(stage);

namespace {

using Complex = std::complex<double>;

struct Plan {
  int stages = 0;
  hwy::AlignedFreeUniquePtr<double[]> twiddles;
  std::vector<std::uint32_t> reversed;
  std::vector<Complex> half_turns;  ///< exp(-πi k/size), which join two real transforms.
};

const Plan& plan_for(std::size_t size) {
  if (!std::has_single_bit(size)) throw std::logic_error("the size of an FFT must be a power of two");
  static std::array<Plan, 32> plans;
  static std::array<std::once_flag, 32> built;
  const int stages = std::countr_zero(size);
  Plan& plan = plans.at(stages);
  std::call_once(built.at(stages), [&] {
    plan.stages = stages;
    plan.reversed.resize(size);
    for (std::size_t k = 0; k < size; ++k) {
      plan.half_turns.push_back(std::polar(1.0, -std::numbers::pi * k / size));
      plan.reversed[k] = plan.reversed[k / 2] / 2 + (k % 2) * (size / 2);
    }
    plan.twiddles = hwy::AllocateAligned<double>(stages * size + 1);
    for (int s = 0; s < stages; ++s) {
      for (std::size_t k = 0; k < size / 2; ++k) {
        const Complex twiddle = plan.half_turns[2 * (k >> s << s)];
        plan.twiddles[s * size + k] = twiddle.real();
        plan.twiddles[s * size + size / 2 + k] = twiddle.imag();
      }
    }
  });
  return plan;
}

/// Transforms the terms `input(j)`, and returns a function that gives term k until this thread's next transform.
template <class Input>
auto transform(const Plan& plan, const Input& input) {
  thread_local hwy::AlignedFreeUniquePtr<double[]> work;
  thread_local std::size_t capacity = 0;
  const std::size_t size = plan.reversed.size();
  if (capacity < size) work = hwy::AllocateAligned<double>(4 * (capacity = size));
  double* from = work.get();
  double* to = from + 2 * size;
  for (std::size_t j = 0; j < size; ++j) {
    const Complex term = input(j);
    from[j] = term.real();
    from[size + j] = term.imag();
  }
  for (int s = 0; s < plan.stages; ++s, std::swap(from, to))
    HWY_DYNAMIC_DISPATCH(stage)(size, plan.twiddles.get() + s * size, from, to);
  return [from, size, at = plan.reversed.data()](std::size_t k) { return Complex(from[at[k]], from[size + at[k]]); };
}

/// A product without the library's recovery of infinities, which costs a call.
Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

}  // namespace

void fft(std::span<Complex> values) {
  const auto term = transform(plan_for(values.size()), [&](std::size_t j) { return values[j]; });
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = term(k);
}

void inverse_fft(std::span<Complex> values) {
  const auto term = transform(plan_for(values.size()), [&](std::size_t j) { return std::conj(values[j]); });
  const double scale = 1.0 / values.size();
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = std::conj(term(k)) * scale;
}

// The even and odd values pass through one complex transform of half the size, as its real and imaginary parts.
void real_fft(std::span<const double> values, std::span<Complex> spectrum) {
  const std::size_t half = values.size() / 2;
  const Plan& plan = plan_for(half);
  const auto term = transform(plan, [&](std::size_t j) { return Complex(values[2 * j], values[2 * j + 1]); });
  spectrum[0] = term(0).real() + term(0).imag();
  spectrum[half] = term(0).real() - term(0).imag();
  for (std::size_t k = 1; 2 * k <= half; ++k) {
    const Complex mirror = std::conj(term(half - k));
    const Complex even = 0.5 * (term(k) + mirror);
    const Complex turned = times(0.5 * (term(k) - mirror), plan.half_turns[k]);
    const Complex odd(turned.imag(), -turned.real());
    spectrum[k] = even + odd;
    spectrum[half - k] = std::conj(even - odd);
  }
}

void inverse_real_fft(std::span<const Complex> spectrum, std::span<double> values) {
  const std::size_t half = values.size() / 2;
  const Plan& plan = plan_for(half);
  const auto term = transform(plan, [&](std::size_t k) {
    if (k == 0) return Complex(spectrum[0].real() + spectrum[half].real(), spectrum[half].real() - spectrum[0].real());
    const Complex own = std::conj(spectrum[k]);
    const Complex turned = times(own - spectrum[half - k], plan.half_turns[k]);
    return own + spectrum[half - k] + Complex(turned.imag(), -turned.real());
  });
  const double scale = 1.0 / values.size();
  for (std::size_t j = 0; j < half; ++j) {
    const Complex pair = term(j);
    values[2 * j] = pair.real() * scale;
    values[2 * j + 1] = -pair.imag() * scale;
  }
}

}  // namespace levykit::numerics
#endif
