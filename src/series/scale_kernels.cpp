#include "series/scale_kernels.hpp"

#include <algorithm>
#include <cmath>

#include "levykit/series/move_table.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "series/scale_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::series::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, block_length>;
using Vec = hn::Vec<Tag>;
constexpr Tag d;
constexpr hn::RebindToUnsigned<Tag> bits;
constexpr hn::Rebind<std::uint32_t, Tag> narrow;
constexpr hn::Rebind<std::int32_t, Tag> narrow_signed;

HWY_INLINE double sum_of(Vec v) { return hn::GetLane(hn::SumOfLanes(d, v)); }

/// Loads `count` numbers, and repeats the first in any lanes that are left.
HWY_INLINE Vec load(const double* from, std::size_t count) {
  if (HWY_LIKELY(count >= hn::Lanes(d))) return hn::LoadU(d, from);
  HWY_ALIGN double padded[block_length];
  std::fill_n(padded, block_length, from[0]);
  std::copy_n(from, count, padded);
  return hn::Load(d, padded);
}

template <class D>
HWY_INLINE void store(hn::Vec<D> v, D tag, hn::TFromD<D>* to, std::size_t count) {
  if (HWY_LIKELY(count >= hn::Lanes(tag))) return hn::StoreU(v, tag, to);
  HWY_ALIGN hn::TFromD<D> padded[block_length];
  hn::Store(v, tag, padded);
  std::copy_n(padded, count, to);
}

HWY_INLINE void append_lanes(hn::Mask<Tag> mask, std::size_t first, std::size_t size,
                             std::vector<std::uint32_t>& found) {
  if (HWY_LIKELY(hn::AllFalse(d, mask))) return;
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(d, mask, bytes);
  for (unsigned lanes = bytes[0] + 256U * bytes[1]; lanes != 0; lanes &= lanes - 1)
    if (first + std::countr_zero(lanes) < size) found.push_back(first + std::countr_zero(lanes));
}

/// 2 atanh(s) by its series, which for the small moves that are usual is quicker than the log, and more exact.
HWY_INLINE Vec log_ratio(Vec to, Vec from) {
  const Vec s = hn::Div(hn::Sub(to, from), hn::Add(to, from));
  const auto small = hn::Lt(hn::Abs(s), hn::Set(d, 0.01));
  const Vec square = hn::Mul(s, s);
  const Vec series = hn::Mul(
      s, hn::MulAdd(square,
                    hn::MulAdd(square, hn::MulAdd(square, hn::Set(d, 2.0 / 7), hn::Set(d, 0.4)), hn::Set(d, 2.0 / 3)),
                    hn::Set(d, 2)));
  return HWY_LIKELY(hn::AllTrue(d, small)) ? series : hn::IfThenElse(small, series, hn::Log(d, hn::Div(to, from)));
}

void difference(const double* values, std::size_t count, bool of_logs, double* out) {
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const Vec from = load(values + i, count - i);
    const Vec to = load(values + i + 1, count - i);
    store(of_logs ? log_ratio(to, from) : hn::Sub(to, from), d, out + i, count - i);
  }
}

/// Sums over the window about each block. `padded` has `half_window` zeros before the blocks and enough after.
HWY_INLINE void window_sums(const double* padded, std::size_t blocks, std::size_t half_window, double* out) {
  for (std::size_t b = 0; b < blocks; b += hn::Lanes(d)) {
    Vec sum = hn::Zero(d);
    for (std::size_t k = 0; k <= 2 * half_window; ++k) sum = hn::Add(sum, hn::LoadU(d, padded + b + k));
    hn::StoreU(sum, d, out + b);
  }
}

void deviations_about(std::span<const double> moves, double scaling, std::size_t half_window, double least,
                      double* sizes) {
  constexpr double mean_of_lesser = 0.46738;  // E min(|Z|, |Z'|)
  constexpr double truncated_variance = 0.99893;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t count = moves.size();
  const std::size_t blocks = (count + block_length - 1) / block_length;
  for (std::size_t i = 0; i < count; i += lanes)
    hn::StoreU(hn::Abs(hn::Mul(load(moves.data() + i, count - i), hn::Set(d, scaling))), d, sizes + i);
  // Infinite padding fails every truncation, and so counts for nothing.
  std::fill(sizes + count, sizes + blocks * block_length + 1, HUGE_VAL);

  const std::size_t stride = blocks + 2 * half_window + block_length;
  std::vector<double> scratch(7 * stride);
  double* const sums = scratch.data();
  double* const counts = sums + stride;
  double* const window_sum = counts + stride;
  double* const window_count = window_sum + stride;
  double* const limits = window_count + stride;
  double* const all_squares = limits + stride;
  double* const largest = all_squares + stride;

  // The lesser of two neighbours gives a start that a lone jump cannot move; two truncated passes refine it.
  for (std::size_t b = 0; b < blocks; ++b) {
    Vec lesser = hn::Zero(d);
    Vec squares = hn::Zero(d);
    Vec most = hn::Zero(d);
    for (std::size_t i = b * block_length; i < (b + 1) * block_length; i += lanes) {
      const Vec size = hn::LoadU(d, sizes + i);
      lesser = hn::Add(
          lesser, hn::IfThenElseZero(hn::Lt(size, hn::Set(d, HUGE_VAL)), hn::Min(size, hn::LoadU(d, sizes + i + 1))));
      squares = hn::MulAdd(size, size, squares);
      most = hn::Max(most, size);
    }
    sums[half_window + b] = sum_of(lesser);
    counts[half_window + b] = static_cast<int>(std::min(block_length, count - b * block_length));
    all_squares[b] = sum_of(squares);
    largest[b] = hn::GetLane(hn::MaxOfLanes(d, most));
  }
  for (int pass = 0; pass < 3; ++pass) {
    for (std::size_t b = 0; pass > 0 && b < blocks; ++b) {
      sums[half_window + b] = all_squares[b];
      counts[half_window + b] = block_length;
      if (HWY_LIKELY(largest[b] < limits[b])) continue;
      Vec sum = hn::Zero(d);
      std::size_t kept = 0;
      for (std::size_t i = b * block_length; i < (b + 1) * block_length; i += lanes) {
        const Vec size = hn::LoadU(d, sizes + i);
        const auto within = hn::Lt(size, hn::Set(d, limits[b]));
        sum = hn::Add(sum, hn::IfThenElseZero(within, hn::Mul(size, size)));
        kept += hn::CountTrue(d, within);
      }
      sums[half_window + b] = sum_of(sum);
      counts[half_window + b] = static_cast<int>(kept);
    }
    window_sums(sums, blocks, half_window, window_sum);
    window_sums(counts, blocks, half_window, window_count);
    for (std::size_t b = 0; pass < 2 && b < blocks; b += lanes) {
      const Vec mean = hn::Div(hn::LoadU(d, window_sum + b), hn::Max(hn::LoadU(d, window_count + b), hn::Set(d, 1)));
      const Vec deviation = pass == 0 ? hn::Mul(mean, hn::Set(d, 1 / mean_of_lesser)) : hn::Sqrt(mean);
      hn::StoreU(hn::Mul(hn::Set(d, 4), hn::Max(deviation, hn::Set(d, least))), d, limits + b);
    }
  }

  for (std::size_t b = 0; b < blocks; ++b) {
    const Vec with = hn::Set(d, 1 / (truncated_variance * std::max(window_count[b], 1.0)));
    const Vec without = hn::Set(d, 1 / (truncated_variance * std::max(window_count[b] - 1, 1.0)));
    const Vec total = hn::Set(d, window_sum[b]);
    for (std::size_t i = b * block_length; i < (b + 1) * block_length; i += lanes) {
      const Vec size = hn::LoadU(d, sizes + i);
      const Vec variance = hn::IfThenElse(hn::Lt(size, hn::Set(d, limits[b])),
                                          hn::Mul(hn::NegMulAdd(size, size, total), without), hn::Mul(total, with));
      hn::StoreU(hn::Sqrt(hn::Max(variance, hn::Set(d, least * least))), d, sizes + i);
    }
  }
}

KeyRange score(std::span<const double> moves, double unit, double* deviations, int first_cell, std::int32_t* keys,
               std::vector<std::uint32_t>& beyond) {
  constexpr int shift = MoveTable::Levels::shift;
  const Vec large = hn::Set(d, VolatilityClass::large_cell);
  auto least = hn::Set(narrow_signed, INT32_MAX);
  auto most = hn::Zero(narrow_signed);
  for (std::size_t i = 0; i < moves.size(); i += hn::Lanes(d)) {
    const std::size_t left = moves.size() - i;
    const auto level = hn::ShiftRight<shift>(
        hn::Add(hn::BitCast(bits, load(deviations + i, left)), hn::Set(bits, 1ULL << (shift - 1))));
    const Vec deviation = hn::BitCast(d, hn::ShiftLeft<shift>(level));
    const Vec scaled = hn::Mul(load(moves.data() + i, left), hn::Set(d, VolatilityClass::cells_per_deviation / unit));
    const Vec cell = hn::Round(hn::Min(hn::Max(hn::Div(scaled, deviation), hn::Neg(large)), large));
    const auto key = hn::Add(hn::ShiftLeft<9>(hn::BitCast(narrow_signed, hn::TruncateTo(narrow, level))),
                             hn::DemoteTo(narrow_signed, hn::Add(cell, hn::Set(d, score_offset))));
    static_assert(keys_per_level == 1 << 9);
    store(deviation, d, deviations + i, left);
    store(key, narrow_signed, keys + i, left);
    least = hn::Min(least, key);
    most = hn::Max(most, key);
    append_lanes(hn::Ge(hn::Abs(cell), hn::Set(d, first_cell)), i, moves.size(), beyond);
  }
  return {hn::GetLane(hn::MinOfLanes(narrow_signed, least)), hn::GetLane(hn::MaxOfLanes(narrow_signed, most))};
}

KeyRange key_sizes(std::span<const double> sizes, double unit, std::int32_t* keys) {
  // Taking 1 off wraps the key of a zero round to the top, where it cannot be the least.
  auto least = hn::Set(narrow, UINT32_MAX);
  auto most = hn::Zero(narrow);
  for (std::size_t i = 0; i < sizes.size(); i += hn::Lanes(d)) {
    const Vec size = load(sizes.data() + i, sizes.size() - i);
    const auto level =
        hn::ShiftRight<SizeCells::Levels::shift>(hn::BitCast(bits, hn::Abs(hn::Mul(size, hn::Set(d, 1 / unit)))));
    const auto below = hn::ShiftRight<63>(hn::BitCast(bits, hn::VecFromMask(d, hn::Lt(size, hn::Zero(d)))));
    const auto key = hn::TruncateTo(narrow, hn::Or(hn::ShiftLeft<1>(level), below));
    store(hn::BitCast(narrow_signed, key), narrow_signed, keys + i, sizes.size() - i);
    least = hn::Min(least, hn::Sub(key, hn::Set(narrow, 1)));
    most = hn::Max(most, key);
  }
  return {static_cast<std::int32_t>(hn::GetLane(hn::MinOfLanes(narrow, least)) + 1),
          static_cast<std::int32_t>(hn::GetLane(hn::MaxOfLanes(narrow, most)))};
}

void long_moves(std::span<const double> moves, const double* deviations, double multiple, std::vector<double>& sums) {
  const auto take = [&](std::size_t from, std::size_t to) {
    for (std::size_t i = from; i + 4 <= to; i += 4) {
      const double sum = (moves[i] + moves[i + 1]) + (moves[i + 2] + moves[i + 3]);
      if (std::abs(sum) > multiple * deviations[i]) sums.push_back(sum);
    }
  };
  // Sums from every start are quicker to make than those from every fourth, and few stretches have a large one.
  std::size_t start = 0;
  for (; start + block_length + 3 <= moves.size(); start += block_length) {
    Vec most = hn::Zero(d);
    for (std::size_t i = start; i < start + block_length; i += hn::Lanes(d)) {
      const auto at = [&](std::size_t offset) { return hn::LoadU(d, moves.data() + i + offset); };
      const Vec sum = hn::Abs(hn::Add(hn::Add(at(0), at(1)), hn::Add(at(2), at(3))));
      most = hn::Max(most, hn::NegMulAdd(hn::Set(d, 0.999 * multiple), hn::LoadU(d, deviations + i), sum));
    }
    if (!hn::AllFalse(d, hn::Gt(most, hn::Zero(d)))) take(start, start + block_length);
  }
  take(start, moves.size());
}

void find(std::span<const double> numbers, double least, std::vector<std::uint32_t>& found) {
  for (std::size_t i = 0; i < numbers.size(); i += hn::Lanes(d))
    append_lanes(hn::Ge(hn::Abs(load(numbers.data() + i, numbers.size() - i)), hn::Set(d, least)), i, numbers.size(),
                 found);
}

}  // namespace levykit::series::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::series {

HWY_EXPORT(difference);
HWY_EXPORT(deviations_about);
HWY_EXPORT(score);
HWY_EXPORT(key_sizes);
HWY_EXPORT(long_moves);
HWY_EXPORT(find);

void differences(std::span<const double> values, bool of_logs, double* out) {
  HWY_DYNAMIC_DISPATCH(difference)(values.data(), values.size() - 1, of_logs, out);
}

void local_deviations(std::span<const double> moves, double scaling, std::size_t half_window, double least,
                      std::vector<double>& deviations) {
  deviations.resize((moves.size() + block_length - 1) / block_length * block_length + 1);
  HWY_DYNAMIC_DISPATCH(deviations_about)(moves, scaling, half_window, least, deviations.data());
}

KeyRange score_keys(std::span<const double> moves, double unit, double* deviations, int first_cell, std::int32_t* keys,
                    std::vector<std::uint32_t>& beyond) {
  return HWY_DYNAMIC_DISPATCH(score)(moves, unit, deviations, first_cell, keys, beyond);
}

KeyRange size_keys(std::span<const double> sizes, double unit, std::int32_t* keys) {
  return HWY_DYNAMIC_DISPATCH(key_sizes)(sizes, unit, keys);
}

void find_long_moves(std::span<const double> moves, const double* deviations, double multiple,
                     std::vector<double>& sums) {
  HWY_DYNAMIC_DISPATCH(long_moves)(moves, deviations, multiple, sums);
}

void find_at_least(std::span<const double> numbers, double least, std::vector<std::uint32_t>& found) {
  HWY_DYNAMIC_DISPATCH(find)(numbers, least, found);
}

}  // namespace levykit::series
#endif
