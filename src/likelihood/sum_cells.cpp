#include "likelihood/sum_cells.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/kernels.hpp"

namespace levykit::likelihood {
namespace {

/// Far above the rounding error of the sums.
constexpr double least_probability = 1e-13;
constexpr double most_jumps_in_a_step = 1e5;

/// The error of a sum falls as the square of this number, and so as fast as that of chance; its cost grows alike.
std::size_t cell_count_for(double moves) {
  return static_cast<std::size_t>(std::clamp(16 * std::pow(moves, 0.25), 80.0, 256.0));
}

}  // namespace

SumCells::SumCells(const SideJumps& moves, double steps)
    : JumpCells(moves, cell_count_for(moves.tail.total())),
      sums_(edges),
      steps_((steps - moves.tail.beyond(edges.back())) / moves.dispersion),
      step_(moves.duration / steps),
      observed_{std::max(steps_ - total, 0.0)} {
  observed_.insert(observed_.end(), counts.begin(), counts.end());
  observed_.push_back(0);
}

void SumCells::set_shifts(const std::vector<Outcome>& others) {
  const std::size_t length = sums_.length();
  shifting_.clear();
  if (others.size() < 2) return;
  shifting_.resize(length * length);
  shifting_.front() = shifting_.back() = 1;
  for (const auto [size, chance] : others) {
    std::size_t to = 0;
    for (std::size_t from = 1; from < edges.size(); ++from) {
      const double density = chance / (edges[from] - edges[from - 1]);
      const double high = edges[from] + size;
      double low = edges[from - 1] + size;
      for (; to < edges.size() && edges[to] < high; ++to) {
        shifting_[to * length + from] += density * std::max(edges[to] - low, 0.0);
        low = std::max(low, edges[to]);
      }
      shifting_[to * length + from] += density * (high - low);
    }
  }
}

std::vector<double> SumCells::rates_of(const DensityCurve& curve) const {
  std::vector<double> rates(sizes.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) rates[i] = step_ * curve.density(sizes[i]) * (edges[i + 1] - edges[i]);
  return rates;
}

void SumCells::weigh_by(const DensityCurve& curve) {
  const std::vector<double> rates = rates_of(curve);
  double larger = 0;
  for (std::size_t i = rates.size(); i-- > 0; larger += rates[i]) {
    const bool within_reach = steps_ * step_ * curve.rate_beyond(sizes[i] / 2) > 1;
    weights[i] = -steps_ * std::expm1(-rates[i]) * std::exp(-larger) +
                 (within_reach || i < 2 ? spread_weight / static_cast<double>(rates.size()) : 0);
  }
}

std::vector<Outcome> SumCells::total_of(const DensityCurve& curve) const {
  const std::vector<double> law = sums_.compound(rates_of(curve));
  std::vector<Outcome> total_law(law.size());
  for (std::size_t i = 0; i < law.size(); ++i) total_law[i] = {sums_.middles[i], law[i]};
  return total_law;
}

std::vector<double> SumCells::rates_of(const std::vector<double>& means) const {
  std::vector<double> rates = means;
  for (double& rate : rates) rate /= steps_;
  return rates;
}

void SumCells::shift(std::vector<double>& laws) const {
  if (shifting_.empty()) return;
  const std::size_t length = sums_.length();
  std::vector<double> shifted(laws.size());
  numerics::dot_products({laws.data(), laws.size() / length, length}, {shifting_.data(), length, length},
                         shifted.data());
  laws = std::move(shifted);
}

std::vector<double> SumCells::expected_counts(const std::vector<double>& means) const {
  std::vector<double> law = sums_.compound(rates_of(means));
  shift(law);
  std::vector<double> expected(sizes.size());
  for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = steps_ * std::max(law[i + 1], least_probability);
  return expected;
}

void SumCells::score(const double* columns, std::span<const double> coefficients, std::vector<double>& means,
                     numerics::Score& score) const {
  const std::size_t size = sizes.size();
  const std::size_t length = sums_.length();
  const std::size_t count = coefficients.size();
  means.resize(size);
  numerics::combine({columns, count, size}, coefficients.data(), means.data());
  for (std::size_t i = 0; i < size; ++i) means[i] += offsets[i];
  numerics::exp_in_place(means);
  const std::vector<double> rates = rates_of(means);
  score.log_likelihood = -HUGE_VAL;
  if (!(numerics::extent_of(rates).sum < most_jumps_in_a_step)) return;

  // The law of a step, then its derivatives: one more jump is added to it, in place of none.
  std::vector<double> laws = sums_.compound(rates);
  laws.resize((count + 1) * length);
  for (std::size_t k = 0; k < count; ++k) {
    const std::span change = std::span(laws).subspan((k + 1) * length, length);
    for (std::size_t i = 0; i < size; ++i) change[i + 1] = rates[i] * columns[k * size + i];
    change[0] = -numerics::extent_of(change).sum;
  }
  sums_.convolve(std::span(laws).first(length), std::span(laws).subspan(length));
  shift(laws);

  // Where more moves came than were expected, their number weighs the cell, or steps from a poor start would overshoot.
  std::vector<double> logs(length);
  std::vector<double> residuals(length);
  std::vector<double> precisions(length);
  for (std::size_t i = 0; i < length; ++i) {
    const double chance = logs[i] = std::max(laws[i], 0.0) + least_probability;
    residuals[i] = observed_[i] / chance - steps_;
    precisions[i] = std::max(steps_, observed_[i] / chance / 4) / chance;
  }
  numerics::log_in_place(logs);
  score.log_likelihood = std::inner_product(logs.begin(), logs.end(), observed_.begin(), 0.0);
  const numerics::Vectors slopes{laws.data() + length, count, length};
  numerics::dot_products({residuals.data(), 1, length}, slopes, score.gradient.data());
  numerics::weighted_gram(slopes, precisions.data(), score.information.data());
}

}  // namespace levykit::likelihood
