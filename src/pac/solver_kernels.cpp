#include "pac/solver_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pac/solver_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::pac::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> tag;
using Vector = hn::Vec<decltype(tag)>;

HWY_INLINE Vector load(const BlockColumn& column, std::size_t row) { return hn::LoadU(tag, column.data() + row); }
HWY_INLINE void store(Vector values, BlockColumn& column, std::size_t row) {
  hn::StoreU(values, tag, column.data() + row);
}
HWY_INLINE Vector all(double value) { return hn::Set(tag, value); }
HWY_INLINE double total(Vector values) { return hn::GetLane(hn::SumOfLanes(tag, values)); }

HWY_INLINE Vector prediction(const RowBlock& block, std::size_t features, const double* weights, std::size_t row) {
  Vector sum = all(0);
  for (std::size_t j = 0; j < features; ++j) sum = hn::MulAdd(load(block.x[j], row), all(weights[j]), sum);
  return sum;
}

/// Adds the products of `values` with each of `count` columns to `sums`.
void add_products(const BlockColumn& values, const BlockColumn* columns, std::size_t count, double* sums) {
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t j = 0; j < count; ++j) {
    // Four chains hide the latency of a multiply-add.
    Vector a = all(0), b = a, c = a, d = a;
    for (std::size_t i = 0; i < block_rows; i += 4 * lanes) {
      a = hn::MulAdd(load(values, i), load(columns[j], i), a);
      b = hn::MulAdd(load(values, i + lanes), load(columns[j], i + lanes), b);
      c = hn::MulAdd(load(values, i + 2 * lanes), load(columns[j], i + 2 * lanes), c);
      d = hn::MulAdd(load(values, i + 3 * lanes), load(columns[j], i + 3 * lanes), d);
    }
    sums[j] += total((a + b) + (c + d));
  }
}

HWY_INLINE void tighten(StepLimits& limits, Vector slope, Vector multiplier) {
  limits.slope = std::max(limits.slope, hn::GetLane(hn::MaxOfLanes(tag, slope)));
  limits.multiplier = std::max(limits.multiplier, hn::GetLane(hn::MaxOfLanes(tag, multiplier)));
}

void advance(RowBlock& block, std::size_t features, const LossFunction& loss, const double* weights,
             double slope_length, double multiplier_length, PassSums& sums) {
  BlockColumn scratch;
  Vector gap = all(0), risk = gap;
  for (std::size_t i = 0; i < block_rows; i += hn::Lanes(tag)) {
    const Vector move = all(slope_length) * load(block.slope_step, i);
    const Vector slope = load(block.slope, i) + move;
    const Vector headroom = load(block.headroom, i) - move;
    const Vector footroom = load(block.footroom, i) + move;
    const Vector above = hn::MulAdd(all(multiplier_length), load(block.above_step, i), load(block.above, i));
    const Vector below = hn::MulAdd(all(multiplier_length), load(block.below_step, i), load(block.below, i));
    const Vector error = load(block.y, i) - prediction(block, features, weights, i);
    const Vector residual = error - all(loss.curvature) * slope;
    const Vector weight = all(1) / (all(loss.curvature) + above / headroom + below / footroom);
    store(slope, block.slope, i);
    store(headroom, block.headroom, i);
    store(footroom, block.footroom, i);
    store(above, block.above, i);
    store(below, block.below, i);
    store(residual, block.residual, i);
    store(weight, block.weight, i);
    store(hn::MulAdd(weight, residual, slope), scratch, i);
    gap += above * headroom + below * footroom;
    risk += slope * hn::MulAdd(all(loss.curvature / 2), slope, residual);
  }
  sums.gap += total(gap);
  sums.risk += total(risk);
  add_products(scratch, block.x, features, sums.right);
  for (std::size_t j = 0; j < features; ++j) {
    for (std::size_t i = 0; i < block_rows; i += hn::Lanes(tag))
      store(load(block.weight, i) * load(block.x[j], i), scratch, i);
    add_products(scratch, block.x + j, features - j, sums.gram + j * features + j);
  }
}

void predict(RowBlock& block, std::size_t features, const double* weight_step, PassSums& sums) {
  BlockColumn second_order;
  BlockColumn centring;
  Vector by_slope = all(0), by_multiplier = by_slope, by_both = by_slope;
  Vector slope_limit = by_slope, multiplier_limit = by_slope;
  for (std::size_t i = 0; i < block_rows; i += hn::Lanes(tag)) {
    const Vector weight = load(block.weight, i);
    const Vector above = load(block.above, i), below = load(block.below, i);
    const Vector headroom = load(block.headroom, i), footroom = load(block.footroom, i);
    const Vector per_head = all(1) / headroom, per_foot = all(1) / footroom;
    const Vector move = weight * (load(block.residual, i) - prediction(block, features, weight_step, i));
    const Vector head_used = move * per_head, foot_used = hn::Neg(move) * per_foot;
    const Vector above_step = above * (head_used - all(1)), below_step = below * (foot_used - all(1));
    slope_limit = hn::Max(slope_limit, hn::Max(head_used, foot_used));
    multiplier_limit = hn::Max(multiplier_limit, all(1) - hn::Min(head_used, foot_used));
    by_slope += move * (below - above);
    by_multiplier += above_step * headroom + below_step * footroom;
    by_both += move * (below_step - above_step);
    const Vector above_term = above_step * head_used, below_term = below_step * foot_used;
    store(above_term, block.above_step, i);
    store(below_term, block.below_step, i);
    store(weight * (below_term - above_term), second_order, i);
    store(weight * (per_foot - per_head), centring, i);
  }
  sums.by_slope += total(by_slope);
  sums.by_multiplier += total(by_multiplier);
  sums.by_both += total(by_both);
  tighten(sums.limits, slope_limit, multiplier_limit);
  add_products(second_order, block.x, features, sums.right);
  add_products(centring, block.x, features, sums.centring);
}

void correct(RowBlock& block, std::size_t features, const double* weight_step, double barrier, PassSums& sums) {
  Vector slope_limit = all(0), multiplier_limit = slope_limit;
  for (std::size_t i = 0; i < block_rows; i += hn::Lanes(tag)) {
    const Vector above = load(block.above, i), below = load(block.below, i);
    const Vector per_head = all(1) / load(block.headroom, i), per_foot = all(1) / load(block.footroom, i);
    const Vector above_aim = hn::MulAdd(all(barrier), per_head, load(block.above_step, i));
    const Vector below_aim = hn::MulAdd(all(barrier), per_foot, load(block.below_step, i));
    const Vector move = load(block.weight, i) *
                        (load(block.residual, i) - prediction(block, features, weight_step, i) - above_aim + below_aim);
    const Vector head_used = move * per_head, foot_used = hn::Neg(move) * per_foot;
    const Vector above_step = hn::MulAdd(above, head_used - all(1), above_aim);
    const Vector below_step = hn::MulAdd(below, foot_used - all(1), below_aim);
    store(move, block.slope_step, i);
    store(above_step, block.above_step, i);
    store(below_step, block.below_step, i);
    slope_limit = hn::Max(slope_limit, hn::Max(head_used, foot_used));
    multiplier_limit = hn::Max(multiplier_limit, hn::Neg(hn::Min(above_step / above, below_step / below)));
  }
  tighten(sums.limits, slope_limit, multiplier_limit);
}

}  // namespace levykit::pac::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::pac {

HWY_EXPORT(advance);
HWY_EXPORT(predict);
HWY_EXPORT(correct);

void advance(RowBlock& block, std::size_t features, const LossFunction& loss, const double* weights,
             double slope_length, double multiplier_length, PassSums& sums) {
  HWY_DYNAMIC_DISPATCH(advance)(block, features, loss, weights, slope_length, multiplier_length, sums);
}

void predict(RowBlock& block, std::size_t features, const double* weight_step, PassSums& sums) {
  HWY_DYNAMIC_DISPATCH(predict)(block, features, weight_step, sums);
}

void correct(RowBlock& block, std::size_t features, const double* weight_step, double barrier, PassSums& sums) {
  HWY_DYNAMIC_DISPATCH(correct)(block, features, weight_step, barrier, sums);
}

}  // namespace levykit::pac
#endif
