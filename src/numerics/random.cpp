#include "numerics/random.hpp"

#include <Random123/philox.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numerics/special.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/random.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This needs highway.h first.
#include <hwy/contrib/math/math-inl.h>

// Counts are multiples of 32 unless a kernel has a loop for the rest, and no draw depends on the width of a vector.
HWY_BEFORE_NAMESPACE();
namespace levykit::numerics::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
using std::numbers::pi;

using Doubles = hn::CappedTag<double, 8>;
using Words = hn::RebindToUnsigned<Doubles>;
using Word = hn::Vec<Words>;
constexpr Doubles d;
constexpr Words words;

HWY_INLINE hn::Vec<Doubles> all(double number) { return hn::Set(d, number); }

/// The whole product of the low 32 bits of each lane.
HWY_INLINE Word wide_product(Word word, std::uint32_t factor) {
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(words, (hn::GetLane(word) & UINT32_MAX) * factor);
#else
  const hn::Repartition<std::uint32_t, Words> halves;
  return hn::MulEven(hn::BitCast(halves, word), hn::Set(halves, factor));
#endif
}

/// The middle of one of 2^52 equal cells of (0, 1).
HWY_INLINE hn::Vec<Doubles> to_uniform(Word high, Word low) {
  const Word bits = hn::ShiftLeft<32>(high) | (low & hn::Set(words, UINT32_MAX));
  return hn::BitCast(d, hn::ShiftRight<12>(bits) | hn::BitCast(words, all(1))) - all(1 - 0x1p-53);
}

/// Each 32-bit word of Philox's state has the low half of a lane; the high half is never read.
struct Philox {
  Word a, b, c, e;

  HWY_INLINE void round(Word first_key, Word second_key) {
    const Word first = wide_product(a, PHILOX_M4x32_0);
    const Word second = wide_product(c, PHILOX_M4x32_1);
    a = hn::ShiftRight<32>(second) ^ b ^ first_key;
    c = hn::ShiftRight<32>(first) ^ e ^ second_key;
    b = second;
    e = first;
  }
};

/// Counter k gives draws k and k + count/2.
void uniforms(std::uint64_t seed, std::uint64_t stream, std::uint64_t counter, std::size_t count, double* out) {
  const std::size_t lanes = hn::Lanes(d);
  const auto start = [&](std::size_t k) HWY_ATTR {
    const Word index = hn::Iota(words, 0) + hn::Set(words, counter + k);
    return Philox{index, hn::ShiftRight<32>(index), hn::Set(words, stream), hn::Set(words, stream >> 32)};
  };
  const auto store = [&](const Philox& state, std::size_t k) HWY_ATTR {
    hn::StoreU(to_uniform(state.a, state.b), d, out + k);
    hn::StoreU(to_uniform(state.c, state.e), d, out + count / 2 + k);
  };
  // Two states at once hide the latency of the products.
  for (std::size_t k = 0; k < count / 2; k += 2 * lanes) {
    Philox one = start(k);
    Philox other = start(k + lanes);
    HWY_UNROLL(10)
    for (std::uint64_t round = 0; round < 10; ++round) {
      const Word first_key = hn::Set(words, seed + round * PHILOX_W32_0);
      const Word second_key = hn::Set(words, (seed >> 32) + round * PHILOX_W32_1);
      one.round(first_key, second_key);
      other.round(first_key, second_key);
    }
    store(one, k);
    store(other, k + lanes);
  }
}

void to_exponentials(std::size_t count, double* draws) {
  for (std::size_t k = 0; k < count; k += hn::Lanes(d))
    hn::StoreU(hn::Neg(hn::Log(d, hn::LoadU(d, draws + k))), d, draws + k);
}

/// Box and Muller's transform, in place.
void to_normals(std::size_t count, double* draws) {
  // The sine of a quarter of the angle needs no reduction of its range, and only a short series.
  static constexpr auto series = [] {
    std::array<double, 8> terms{1};
    for (std::size_t j = 1; j < terms.size(); ++j) terms[j] = -terms[j - 1] / static_cast<double>(2 * j * (2 * j + 1));
    return terms;
  }();
  double* second = draws + count / 2;
  to_exponentials(count / 2, draws);
  for (std::size_t k = 0; k < count / 2; k += hn::Lanes(d)) {
    const auto radius = hn::Sqrt(all(2) * hn::LoadU(d, draws + k));
    const auto quarter = hn::MulSub(hn::LoadU(d, second + k), all(pi / 2), all(pi / 4));
    auto sum = all(series.back());
    HWY_UNROLL(7)
    for (std::size_t j = 2; j <= series.size(); ++j)
      sum = hn::MulAdd(sum, quarter * quarter, all(series[series.size() - j]));
    const auto sine = sum * quarter;
    const auto half_cosine = hn::NegMulAdd(sine + sine, sine, all(1));
    const auto half_sine = (sine + sine) * hn::Sqrt(hn::NegMulAdd(sine, sine, all(1)));
    hn::StoreU(radius * hn::NegMulAdd(half_sine + half_sine, half_sine, all(1)), d, draws + k);
    hn::StoreU(radius * (half_sine + half_sine) * half_cosine, d, second + k);
  }
}

/// Marsaglia & Tsang (2000). Returns how many proposals were accepted and written. A shape below 1 is drawn as
/// Gamma(shape + 1) U^(1/shape), and an accepted uniform over its limit is such a U.
std::size_t accept_gammas(double shape, std::size_t count, const double* normal, double* uniform, double* out) {
  const double raised = shape < 1 ? shape + 1 : shape;
  const auto mode = all(raised - 1.0 / 3);
  const auto spread = all(1 / std::sqrt(9 * raised - 3));
  // One function to a loop lets the processor overlap many more steps than their whole chain would.
  to_exponentials(count, uniform);
  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, normal + k);
    const auto root = hn::MulAdd(spread, x, all(1));
    const auto cube = root * root * root;
    const auto limit = hn::MulAdd(mode, all(1) - cube + hn::Log(d, hn::Max(cube, all(1e-300))), all(0.5) * x * x);
    const auto slack = hn::Neg(hn::LoadU(d, uniform + k)) - limit;
    hn::StoreU(hn::IfThenElse(hn::And(root > all(0), slack < all(0)), mode * cube, all(-1)), d, out + k);
    hn::StoreU(slack, d, uniform + k);
  }
  for (std::size_t k = 0; k < count && shape < 1; k += hn::Lanes(d)) {
    // Factors below exp(-600) become 0, as subnormals are slow.
    const auto exponent = hn::Min(hn::LoadU(d, uniform + k) * all(1 / shape), all(0));
    const auto factor = hn::IfThenElseZero(exponent > all(-600), hn::Exp(d, hn::Max(exponent, all(-600))));
    const auto draw = hn::LoadU(d, out + k);
    hn::StoreU(hn::IfThenElse(draw < all(0), draw, draw * factor), d, out + k);
  }
  // Highway 1.0.3's Compress is slower than this.
  std::size_t accepted = 0;
  for (std::size_t k = 0; k < count; ++k) {
    const double draw = out[k];
    out[accepted] = draw;
    accepted += draw >= 0 ? 1 : 0;
  }
  return accepted;
}

/// `draws` come in as times.
void to_brownian(double drift, double sigma, std::size_t count, const double* normal, double* draws) {
  const std::size_t whole = count - count % hn::Lanes(d);
  for (std::size_t k = 0; k < whole; k += hn::Lanes(d)) {
    const auto time = hn::LoadU(d, draws + k);
    hn::StoreU(hn::MulAdd(all(drift), time, all(sigma) * hn::Sqrt(time) * hn::LoadU(d, normal + k)), d, draws + k);
  }
  for (std::size_t k = whole; k < count; ++k) draws[k] = drift * draws[k] + sigma * std::sqrt(draws[k]) * normal[k];
}

/// Michael, Schucany & Haas (1976), from the larger root, which does not cancel. `draws` come in as normals.
void to_inverse_gaussians(double shape, std::size_t count, const double* uniform, double* draws) {
  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    const auto x = hn::LoadU(d, draws + k);
    const auto ratio = x * x * all(0.5 / shape);
    const auto larger = all(1) + ratio + hn::Sqrt(ratio * (ratio + all(2)));
    const auto take_larger = hn::LoadU(d, uniform + k) * (all(1) + larger) > larger;
    hn::StoreU(hn::IfThenElse(take_larger, larger, all(1) / larger), d, draws + k);
  }
}

/// Chambers, Mallows & Stuck (1976). `draws` come in as exponentials.
void to_stables(double alpha, double beta, std::size_t count, const double* uniform, double* draws) {
  const double skew = beta * std::tan(pi * alpha / 2);
  const auto offset = all(std::atan(skew));
  const auto factor = all(std::pow(1 + skew * skew, 0.5 / alpha));
  const auto tiny = all(1e-17);
  for (std::size_t k = 0; k < count; k += hn::Lanes(d)) {
    const auto angle = (hn::LoadU(d, uniform + k) - all(0.5)) * all(pi);
    const auto cosine = hn::Max(hn::Cos(d, angle), tiny);
    const auto scaled_wait = hn::LoadU(d, draws + k) * cosine;
    if (alpha == 1) {
      const auto lever = hn::Max(hn::MulAdd(all(beta), angle, all(pi / 2)), tiny);
      const auto logarithm = hn::Log(d, all(pi / 2) * scaled_wait / lever);
      hn::StoreU(all(2 / pi) * (lever * hn::Sin(d, angle) / cosine - all(beta) * logarithm), d, draws + k);
      continue;
    }
    const auto turned = hn::MulAdd(all(alpha), angle, offset);
    const auto base = hn::Max(hn::Cos(d, angle - turned), tiny) / scaled_wait;
    const auto power = hn::Exp(d, hn::Min(all(1 / alpha - 1) * hn::Log(d, base), all(700)));
    hn::StoreU(factor * hn::Sin(d, turned) / cosine * power, d, draws + k);
  }
}

}  // namespace levykit::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::numerics {

HWY_EXPORT(uniforms);
HWY_EXPORT(to_normals);
HWY_EXPORT(to_exponentials);
HWY_EXPORT(accept_gammas);
HWY_EXPORT(to_brownian);
HWY_EXPORT(to_inverse_gaussians);
HWY_EXPORT(to_stables);

namespace {

constexpr std::size_t granule = 32;
constexpr std::size_t batch = 512;

}  // namespace

/// Calls `fill(out, count)` with counts that the kernels can take.
template <class Fill>
void RandomStream::fill_in_batches(std::span<double> draws, const Fill& fill) {
  while (draws.size() >= granule) {
    const std::size_t count = std::min(batch, draws.size() / granule * granule);
    fill(draws.data(), count);
    draws = draws.subspan(count);
  }
  if (draws.empty()) return;
  std::array<double, granule> last;
  fill(last.data(), granule);
  std::copy_n(last.begin(), draws.size(), draws.begin());
}

void RandomStream::fill_uniform(std::span<double> draws) {
  fill_in_batches(draws, [&](double* out, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(uniforms)(seed_, stream_, counter_, count, out);
    counter_ += count / 2;
  });
}

void RandomStream::fill_normal(std::span<double> draws) {
  fill_in_batches(draws, [&](double* out, std::size_t count) {
    fill_uniform({out, count});
    HWY_DYNAMIC_DISPATCH(to_normals)(count, out);
  });
}

void RandomStream::fill_exponential(std::span<double> draws) {
  fill_in_batches(draws, [&](double* out, std::size_t count) {
    fill_uniform({out, count});
    HWY_DYNAMIC_DISPATCH(to_exponentials)(count, out);
  });
}

void RandomStream::fill_gamma(double shape, std::span<double> draws) {
  HWY_ALIGN_MAX std::array<double, batch> normal;
  HWY_ALIGN_MAX std::array<double, batch> uniform;
  HWY_ALIGN_MAX std::array<double, batch> kept;
  while (!draws.empty()) {
    const std::size_t count = std::min(batch, (draws.size() / granule + 1) * granule);
    fill_normal({normal.data(), count});
    fill_uniform({uniform.data(), count});
    const std::size_t accepted =
        HWY_DYNAMIC_DISPATCH(accept_gammas)(shape, count, normal.data(), uniform.data(), kept.data());
    const std::size_t taken = std::min(accepted, draws.size());
    std::copy_n(kept.begin(), taken, draws.begin());
    draws = draws.subspan(taken);
  }
}

void RandomStream::fill_inverse_gaussian(double shape, std::span<double> draws) {
  HWY_ALIGN_MAX std::array<double, batch> uniform;
  fill_in_batches(draws, [&](double* out, std::size_t count) {
    fill_normal({out, count});
    fill_uniform({uniform.data(), count});
    HWY_DYNAMIC_DISPATCH(to_inverse_gaussians)(shape, count, uniform.data(), out);
  });
}

void RandomStream::subordinate(double drift, double sigma, std::span<double> times) {
  HWY_ALIGN_MAX std::array<double, batch> normal;
  for (std::size_t done = 0; done < times.size(); done += batch) {
    const std::size_t count = std::min(batch, times.size() - done);
    fill_normal({normal.data(), count});
    HWY_DYNAMIC_DISPATCH(to_brownian)(drift, sigma, count, normal.data(), times.data() + done);
  }
}

void RandomStream::fill_stable(double alpha, double beta, std::span<double> draws) {
  HWY_ALIGN_MAX std::array<double, batch> uniform;
  fill_in_batches(draws, [&](double* out, std::size_t count) {
    fill_exponential({out, count});
    fill_uniform({uniform.data(), count});
    HWY_DYNAMIC_DISPATCH(to_stables)(alpha, beta, count, uniform.data(), out);
  });
}

double RandomStream::gamma(double shape) {
  if (shape < 1) {
    const double factor = std::pow(uniform(), 1 / shape);
    return gamma(shape + 1) * factor;
  }
  const double mode = shape - 1.0 / 3;
  while (true) {
    const double x = normal();
    const double root = 1 + x / std::sqrt(9 * mode);
    if (root <= 0) continue;
    const double cube = root * root * root;
    const double u = uniform();
    if (u < 1 - 0.0331 * x * x * x * x || std::log(u) < x * x / 2 + mode * (1 - cube + std::log(cube)))
      return mode * cube;
  }
}

// Inversion for a small mean, and Hörmann's (1993) transformed rejection for a large one.
std::int64_t RandomStream::poisson(double mean) {
  if (mean < 10) {
    std::int64_t count = 0;
    double probability = std::exp(-mean);
    double u = uniform();
    while (u > probability && probability > 0) {
      u -= probability;
      probability *= mean / ++count;
    }
    return count;
  }
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  while (true) {
    const double u = uniform() - 0.5;
    const double v = uniform();
    const double edge = 0.5 - std::abs(u);
    const double count = std::floor((2 * a / edge + b) * u + mean + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return static_cast<std::int64_t>(count);
    if (count < 0 || (edge < 0.013 && v > edge)) continue;
    const double envelope = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (std::log(envelope) <= count * std::log(mean) - mean - log_gamma(count + 1))
      return static_cast<std::int64_t>(count);
  }
}

}  // namespace levykit::numerics
#endif
