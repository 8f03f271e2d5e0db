// Every loss is a maximum over slopes in a box, so one primal-dual interior-point method (Mehrotra's predictor and
// corrector) serves all three. It solves, for slopes a and multipliers `above` and `below` of the box,
//   y - X w - curvature a = above - below,   X'a = ridge w,   above (high - a) = below (a - low) -> 0.

#include "pac/solver.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <memory>
#include <numeric>

#include "core/require.hpp"
#include "levykit/core/monitor.hpp"
#include "numerics/parallel.hpp"
#include "numerics/roots.hpp"
#include "pac/solver_kernels.hpp"

namespace levykit::pac {
namespace {

constexpr std::size_t blocks_per_task = 10;
constexpr int most_steps = 300;

/// The sums of one pass, and the vectors that they point into.
struct Totals {
  Eigen::MatrixXd gram;
  Eigen::VectorXd right;
  Eigen::VectorXd centring;
  PassSums sums;

  void clear(Eigen::Index features) {
    gram.setZero(features, features);
    right.setZero(features);
    centring.setZero(features);
    sums = {gram.data(), right.data(), centring.data()};
  }

  void add(const Totals& other) {
    gram += other.gram;
    right += other.right;
    centring += other.centring;
    sums.gap += other.sums.gap;
    sums.risk += other.sums.risk;
    sums.by_slope += other.sums.by_slope;
    sums.by_multiplier += other.sums.by_multiplier;
    sums.by_both += other.sums.by_both;
    sums.limits = {std::max(sums.limits.slope, other.sums.limits.slope),
                   std::max(sums.limits.multiplier, other.sums.limits.multiplier)};
  }
};

/// A Newton system, scaled to a unit diagonal and nudged so that constant or repeated columns do no harm.
class NewtonSystem {
 public:
  NewtonSystem(Eigen::MatrixXd gram, double ridge) {
    gram.diagonal().array() += ridge;
    scale_ = gram.diagonal().unaryExpr([](double square) { return square > 0 ? 1 / std::sqrt(square) : 0; });
    gram = scale_.asDiagonal() * gram * scale_.asDiagonal();
    gram.diagonal().setConstant(1 + 1e-13);
    factors_.compute(gram);
  }

  [[nodiscard]] Eigen::VectorXd solve(const Eigen::VectorXd& right) const {
    const Eigen::VectorXd scaled = scale_.cwiseProduct(right);
    return scale_.cwiseProduct(factors_.solve(scaled));
  }

 private:
  Eigen::VectorXd scale_;
  Eigen::LDLT<Eigen::MatrixXd> factors_;
};

class Solver {
 public:
  /// The last block is filled up with rows of zeros, which cost nothing at any weights.
  Solver(const Sample& sample, const LossFunction& loss)
      : loss_(loss),
        rows_(sample.size()),
        features_(sample.x.size()),
        typical_(typical_size(sample.y)),
        block_count_(numerics::chunk_count(rows_, block_rows)),
        blocks_(std::make_unique_for_overwrite<RowBlock[]>(block_count_)),
        columns_(std::make_unique_for_overwrite<BlockColumn[]>(block_count_ * features_)),
        task_blocks_(std::max(blocks_per_task, block_count_ / 64)),
        totals_(numerics::chunk_count(block_count_, task_blocks_)) {
    pass([&](RowBlock& block, PassSums& /*sums*/) {
      const std::size_t index = &block - blocks_.get();
      const auto copy = [&](std::span<const double> from, BlockColumn& to) {
        from = from.subspan(index * block_rows, std::min(block_rows, rows_ - index * block_rows));
        std::fill(std::ranges::copy(from, to.begin()).out, to.end(), 0);
      };
      block.x = &columns_[index * features_];
      copy(sample.y, block.y);
      for (std::size_t j = 0; j < features_; ++j) copy(sample.x[j], columns_[index * features_ + j]);
    });
  }

  /// Minimizes the sum of the losses plus ridge |w|^2/2.
  std::vector<double> solve(double ridge) {
    Eigen::VectorXd weights = Eigen::VectorXd::Zero(features_);
    if (typical_ == 0) return {weights.begin(), weights.end()};
    pass([&](RowBlock& block, PassSums& /*sums*/) { start(block); });
    // A linear program may take different steps in its slopes and its multipliers.
    const bool linear = ridge == 0 && loss_.curvature == 0;
    const auto lengths = [&](StepLimits limits, double share) {
      if (!linear) limits.slope = limits.multiplier = std::max(limits.slope, limits.multiplier);
      return std::pair{std::min(1.0, share / limits.slope), std::min(1.0, share / limits.multiplier)};
    };
    // Measured against a typical row, so that one huge loss does not loosen the fit to the others.
    const double typical_risk = rows_ * std::min(loss_(typical_), loss_(-typical_));
    std::pair<double, double> length{0, 0};
    // Rounding can stall the last digits, so the best point is kept.
    std::vector<double> best;
    double least_gap = 1e-7 * typical_risk;
    for (int step = 0; step < most_steps; ++step) {
      const Totals& state = pass([&](RowBlock& block, PassSums& sums) {
        advance(block, features_, loss_, weights.data(), length.first, length.second, sums);
      });
      const double gap = state.sums.gap;
      if (!std::isfinite(gap)) break;
      if (gap <= std::clamp(1e-11 * state.sums.risk, 1e-16 * typical_risk, 1e-11 * typical_risk))
        return {weights.begin(), weights.end()};
      if (gap < least_gap) least_gap = gap, best.assign(weights.begin(), weights.end());
      const NewtonSystem system(state.gram, ridge);
      Eigen::VectorXd weight_step = system.solve(state.right - ridge * weights);

      const Totals& predicted =
          pass([&](RowBlock& block, PassSums& sums) { predict(block, features_, weight_step.data(), sums); });
      const auto [along_slope, along_multiplier] = lengths(predicted.sums.limits, 1);
      const double next_gap = gap + along_slope * predicted.sums.by_slope +
                              along_multiplier * (predicted.sums.by_multiplier + along_slope * predicted.sums.by_both);
      // Mehrotra's bold steps can cycle, so a slow fit falls back on steps that stay near the central path.
      const bool is_slow = step >= 80;
      const double kept = std::clamp(std::pow(next_gap / gap, 3), is_slow ? 0.3 : 0.0, 1.0);
      const double barrier = kept * gap / (2 * block_count_ * block_rows);
      weight_step += system.solve(predicted.right + barrier * predicted.centring);

      const Totals& corrected =
          pass([&](RowBlock& block, PassSums& sums) { correct(block, features_, weight_step.data(), barrier, sums); });
      length = lengths(corrected.sums.limits, is_slow ? 0.7 : 0.995);
      weights += length.second * weight_step;
    }
    require(!best.empty(),
            "the fit did not settle: the increments span too many orders of magnitude; look for a faulty row");
    return best;
  }

 private:
  /// Zero weights and slopes satisfy every equation but the last.
  void start(RowBlock& block) const {
    for (BlockColumn* zero : {&block.slope, &block.slope_step, &block.above_step, &block.below_step}) zero->fill(0);
    block.headroom.fill(loss_.high);
    block.footroom.fill(-loss_.low);
    for (std::size_t i = 0; i < block_rows; ++i) {
      block.above[i] = typical_ + std::max(block.y[i], 0.0);
      block.below[i] = typical_ + std::max(-block.y[i], 0.0);
    }
  }

  /// The totals last until the next pass.
  const Totals& pass(const std::function<void(RowBlock&, PassSums&)>& kernel) {
    numerics::parallel_chunks(block_count_, task_blocks_, [&](std::size_t task, std::size_t begin, std::size_t end) {
      totals_[task].clear(static_cast<Eigen::Index>(features_));
      for (std::size_t i = begin; i < end; ++i) kernel(blocks_[i], totals_[task].sums);
    });
    for (std::size_t task = 1; task < totals_.size(); ++task) totals_.front().add(totals_[task]);
    return totals_.front();
  }

  LossFunction loss_;
  std::size_t rows_;
  std::size_t features_;
  double typical_;
  std::size_t block_count_;
  std::unique_ptr<RowBlock[]> blocks_;
  std::unique_ptr<BlockColumn[]> columns_;
  std::size_t task_blocks_;
  std::vector<Totals> totals_;
};

}  // namespace

std::vector<double> minimize_risk(const Sample& sample, const LossFunction& loss, double norm_bound) {
  if (norm_bound == 0) return std::vector<double>(sample.x.size());
  Solver solver(sample, loss);
  std::vector<double> weights = solver.solve(0);
  if (norm_of(weights) <= norm_bound) return weights;

  // The norm falls as the ridge grows, and is within the bound at the largest, since ridge w = X'a.
  const double largest = loss.lipschitz() * mean_of(sample.feature_norms()) * sample.size() / norm_bound;
  const auto room = [&](double log_share) {
    weights = solver.solve(largest * std::exp(log_share));
    return 1 - norm_of(weights) / norm_bound;
  };
  constexpr double stride = 4;
  constexpr double negligible = -60;
  double low = -stride;
  while (low > negligible && room(low) > 0) low -= stride;
  if (low > negligible) room(numerics::find_root(room, low, low + stride + 0.1, 1e-9));
  const double shrink = std::min(1.0, norm_bound / norm_of(weights));
  for (double& weight : weights) weight *= shrink;
  return weights;
}

}  // namespace levykit::pac
