#include "numerics/kernels.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::numerics::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
using Vec = hn::Vec<Tag>;
constexpr Tag d;

Extent extent(const double* numbers, std::size_t size) {
  const std::size_t lanes = hn::Lanes(d);
  Vec least = hn::Set(d, HUGE_VAL);
  Vec most = hn::Set(d, -HUGE_VAL);
  Vec sum = hn::Zero(d);
  std::size_t i = 0;
  // Four vectors are combined first, or each step would wait for the last one's sum.
  for (; i + 4 * lanes <= size; i += 4 * lanes) {
    const auto at = [&](std::size_t k) HWY_ATTR { return hn::LoadU(d, numbers + i + k * lanes); };
    least = hn::Min(least, hn::Min(hn::Min(at(0), at(1)), hn::Min(at(2), at(3))));
    most = hn::Max(most, hn::Max(hn::Max(at(0), at(1)), hn::Max(at(2), at(3))));
    sum = hn::Add(sum, hn::Add(hn::Add(at(0), at(1)), hn::Add(at(2), at(3))));
  }
  for (; i + lanes <= size; i += lanes) {
    const Vec v = hn::LoadU(d, numbers + i);
    least = hn::Min(least, v);
    most = hn::Max(most, v);
    sum = hn::Add(sum, v);
  }
  Extent all{hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most)),
             hn::GetLane(hn::SumOfLanes(d, sum))};
  for (; i < size; ++i) all = {std::min(all.least, numbers[i]), std::max(all.most, numbers[i]), all.sum + numbers[i]};
  return all;
}

template <bool take_log>
void transform(double* numbers, std::size_t size) {
  const std::size_t lanes = hn::Lanes(d);
  HWY_ALIGN double rest[hn::MaxLanes(d)] = {};
  for (std::size_t i = 0; i < size; i += lanes) {
    const bool whole = i + lanes <= size;
    if (!whole) std::copy(numbers + i, numbers + size, rest);
    double* at = whole ? numbers + i : rest;
    const Vec v = hn::LoadU(d, at);
    hn::StoreU(take_log ? hn::Log(d, v) : hn::Exp(d, hn::Min(hn::Max(v, hn::Set(d, -700)), hn::Set(d, 700))), d, at);
    if (!whole) std::copy(rest, rest + (size - i), numbers + i);
  }
}

void logs(double* numbers, std::size_t size) { transform<true>(numbers, size); }
void exps(double* numbers, std::size_t size) { transform<false>(numbers, size); }

void legendre(std::span<const double> positions, double origin, double stretch, std::size_t order, double* sums) {
  static constexpr auto steps = [] {
    std::array<std::array<double, 2>, 32> table{};
    for (std::size_t j = 0; j < table.size(); ++j) table[j] = {(2.0 * j + 1) / (j + 1.0), j / (j + 1.0)};
    return table;
  }();
  const std::size_t lanes = hn::Lanes(d);
  HWY_ALIGN double totals[steps.size() * hn::MaxLanes(d)];
  HWY_ALIGN double rest[hn::MaxLanes(d)] = {};
  std::fill_n(totals, order * lanes, 0.0);
  for (std::size_t i = 0; i < positions.size(); i += lanes) {
    const std::size_t left = positions.size() - i;
    if (left < lanes) std::copy_n(positions.data() + i, left, rest);
    const Vec position = hn::LoadU(d, left < lanes ? rest : positions.data() + i);
    const Vec u = hn::MulSub(hn::Sub(position, hn::Set(d, origin)), hn::Set(d, stretch), hn::Set(d, 1));
    Vec value = hn::IfThenElseZero(hn::FirstN(d, std::min(left, lanes)), hn::Set(d, 1));
    Vec before = hn::Zero(d);
    for (std::size_t j = 0; j < order; ++j) {
      hn::Store(hn::Add(hn::Load(d, totals + j * lanes), value), d, totals + j * lanes);
      const Vec next = hn::MulSub(hn::Mul(u, hn::Set(d, steps[j][0])), value, hn::Mul(hn::Set(d, steps[j][1]), before));
      before = value;
      value = next;
    }
  }
  for (std::size_t j = 0; j < order; ++j) sums[j] += hn::GetLane(hn::SumOfLanes(d, hn::Load(d, totals + j * lanes)));
}

/// Two vectors against four at a time, which keeps both multiply-add units busy.
void dots(Vectors left, const int* starts, Vectors right, bool lower_only, double* out) {
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t length = left.length;
  for (std::size_t i = 0; i < left.count; i += 2) {
    const std::size_t columns = lower_only ? std::min(right.count, i + 2) : right.count;
    for (std::size_t j = 0; j < columns; j += 4) {
      const double* a[2];
      const double* b[4];
      for (std::size_t r = 0; r < 2; ++r) {
        const std::size_t row = std::min(i + r, left.count - 1);
        a[r] = starts != nullptr ? left.data + starts[row] : left.data + row * length;
      }
      for (std::size_t c = 0; c < 4; ++c) b[c] = right.data + std::min(j + c, right.count - 1) * length;
      Vec sums[8];
      for (Vec& sum : sums) sum = hn::Zero(d);
      std::size_t k = 0;
      for (; k + lanes <= length; k += lanes) {
#pragma GCC unroll 8
        for (std::size_t s = 0; s < 8; ++s)
          sums[s] = hn::MulAdd(hn::LoadU(d, a[s / 4] + k), hn::LoadU(d, b[s % 4] + k), sums[s]);
      }
#pragma GCC unroll 8
      for (std::size_t s = 0; s < 8; ++s) {
        double sum = hn::GetLane(hn::SumOfLanes(d, sums[s]));
        for (std::size_t rest = k; rest < length; ++rest) sum += a[s / 4][rest] * b[s % 4][rest];
        if (i + s / 4 < left.count && j + s % 4 < right.count) out[(i + s / 4) * right.count + j + s % 4] = sum;
      }
    }
  }
}

void gram(Vectors vectors, const double* weights, double* out) {
  const std::size_t lanes = hn::Lanes(d);
  const auto [data, count, length] = vectors;
  // Each vector is read many times, so it pays to copy it to where no load straddles two cache lines.
  const std::size_t padded = hwy::RoundUpTo(length, lanes);
  thread_local std::vector<double> scratch;
  scratch.resize(std::max(scratch.size(), 2 * count * padded + lanes));
  void* start = scratch.data();
  std::size_t room = scratch.size() * sizeof(double);
  auto* const plain = static_cast<double*>(std::align(lanes * sizeof(double), 1, start, room));
  double* const weighted = plain + count * padded;
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t k = 0;
    for (; k + lanes <= length; k += lanes) {
      const Vec values = hn::LoadU(d, data + i * length + k);
      hn::Store(values, d, plain + i * padded + k);
      hn::Store(hn::Mul(values, hn::LoadU(d, weights + k)), d, weighted + i * padded + k);
    }
    for (; k < padded; ++k) {
      plain[i * padded + k] = k < length ? data[i * length + k] : 0;
      weighted[i * padded + k] = k < length ? data[i * length + k] * weights[k] : 0;
    }
  }
  dots({weighted, count, padded}, nullptr, {plain, count, padded}, true, out);
  for (std::size_t i = 0; i < count; ++i)
    for (std::size_t j = 0; j < i; ++j) out[j * count + i] = out[i * count + j];
}

void combination(Vectors vectors, const double* factors, double* out) {
  const std::size_t lanes = hn::Lanes(d);
  const auto [data, count, length] = vectors;
  std::fill_n(out, length, 0.0);
  for (std::size_t i = 0; i < count; ++i) {
    const double* vector = data + i * length;
    const Vec factor = hn::Set(d, factors[i]);
    std::size_t k = 0;
    for (; k + lanes <= length; k += lanes)
      hn::StoreU(hn::MulAdd(factor, hn::LoadU(d, vector + k), hn::LoadU(d, out + k)), d, out + k);
    for (; k < length; ++k) out[k] += factors[i] * vector[k];
  }
}

}  // namespace levykit::numerics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::numerics {

HWY_EXPORT(extent);
HWY_EXPORT(logs);
HWY_EXPORT(exps);
HWY_EXPORT(legendre);
HWY_EXPORT(dots);
HWY_EXPORT(gram);
HWY_EXPORT(combination);

Extent extent_of(std::span<const double> numbers) {
  return HWY_DYNAMIC_DISPATCH(extent)(numbers.data(), numbers.size());
}
void log_in_place(std::span<double> numbers) { HWY_DYNAMIC_DISPATCH(logs)(numbers.data(), numbers.size()); }
void exp_in_place(std::span<double> numbers) { HWY_DYNAMIC_DISPATCH(exps)(numbers.data(), numbers.size()); }
void add_legendre_sums(std::span<const double> positions, double origin, double stretch, std::size_t order,
                       double* sums) {
  HWY_DYNAMIC_DISPATCH(legendre)(positions, origin, stretch, order, sums);
}
void dot_products(Vectors left, Vectors right, double* out) {
  HWY_DYNAMIC_DISPATCH(dots)(left, nullptr, right, false, out);
}
void dot_products_at(const double* line, std::span<const int> starts, Vectors right, double* out) {
  HWY_DYNAMIC_DISPATCH(dots)({line, starts.size(), right.length}, starts.data(), right, false, out);
}
void weighted_gram(Vectors vectors, const double* weights, double* out) {
  HWY_DYNAMIC_DISPATCH(gram)(vectors, weights, out);
}
void combine(Vectors vectors, const double* factors, double* out) {
  HWY_DYNAMIC_DISPATCH(combination)(vectors, factors, out);
}

}  // namespace levykit::numerics
#endif
