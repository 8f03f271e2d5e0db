#include "fit/search.hpp"

#include <algorithm>
#include <numeric>

#include "core/require.hpp"
#include "fit/cell_masses.hpp"
#include "levykit/core/monitor.hpp"
#include "numerics/parallel.hpp"
#include "numerics/scoring.hpp"

namespace levykit::fitting {
namespace {

/// A penalty too weak to move what the data determines, which keeps finite what it does not.
constexpr double precision = 0.004;
constexpr double farthest_coordinate = 40;
constexpr double tolerance = 1e-4;

double dot(const Point& one, const Point& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
}

class Climber {
 public:
  Climber(const Coordinates& coordinates, const Objective& objective)
      : coordinates_(coordinates), objective_(objective), size_(coordinates.size()) {}

  /// Empty where the model is invalid or beyond computing.
  [[nodiscard]] std::vector<double> predict(std::span<const double> point) const {
    stop_if_asked();
    if (!std::ranges::all_of(point, [](double x) { return std::abs(x) < farthest_coordinate; })) return {};
    try {
      return objective_.predict(coordinates_.model_at(point));
    } catch (const InputError&) {
      return {};
    }
  }

  [[nodiscard]] double score_of(const std::vector<double>& predictions) const {
    const double score = predictions.empty() ? -HUGE_VAL : objective_.score(predictions);
    return std::isfinite(score) ? score : -HUGE_VAL;
  }

  void climb(const Point& start) {
    const numerics::Prior prior{Point(size_), Point(size_, precision)};
    const numerics::Maximum top = numerics::maximize(
        [&](std::span<const double> point, numerics::Score& score) { evaluate({point.begin(), point.end()}, score); },
        start, prior, {.tolerance = tolerance, .most_steps = 60});
    if (height_ == -HUGE_VAL) return;
    // Rounding in the differences may stop the climb just short, where a further step would not matter.
    Point slope = trail_.back().gradient;
    for (std::size_t i = 0; i < size_; ++i) slope[i] -= precision * solution_.point[i];
    for (std::size_t i = 0; i < size_; ++i)
      information_[i * (size_ + 1)] += precision + 1e-12 * information_[i * (size_ + 1)];
    numerics::Cholesky curvature;
    if (!curvature.factor(information_, size_)) return;
    const std::vector<double> root = curvature.inverse_factor();
    double promise = 0;
    Point variances(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      const Point& axis = solution_.axes.emplace_back(root.begin() + i * size_, root.begin() + (i + 1) * size_);
      promise += std::pow(dot(axis, slope), 2) / 2;
      for (std::size_t k = 0; k < size_; ++k) variances[k] += axis[k] * axis[k];
    }
    solution_.converged = top.converged || promise < 0.05;
    solution_.identified = std::ranges::max(variances) < 1.5 * 1.5;
  }

  [[nodiscard]] double height() const { return height_; }
  [[nodiscard]] const Solution& solution() const { return solution_; }

 private:
  struct Visit {
    Point point;
    Point gradient;
  };

  void evaluate(const Point& point, numerics::Score& score) {
    score.log_likelihood = -HUGE_VAL;
    // Where the score is nearly flat a full step is wild, and such a model may be slow to compute.
    for (std::size_t i = 0; i < size_ && !trail_.empty(); ++i)
      if (std::abs(point[i] - solution_.point[i]) > 2.5) return;
    std::vector<double> predictions = predict(point);
    score.log_likelihood = score_of(predictions);
    const double height = score.log_likelihood - precision * dot(point, point) / 2;
    if (height <= height_) return;  // The step will be refused, so it needs no derivatives.

    std::vector<Point> slopes(size_);
    numerics::parallel_for(size_, [&](std::size_t i) {
      // A small share of the coordinate's standard error keeps the bias of the difference below it.
      const double known = information_.empty() ? objective_.size : information_[i * (size_ + 1)];
      const double shift = std::clamp(1e-3 / std::sqrt(known), 1e-9, 1e-4);
      Point moved = point;
      moved[i] += shift;
      slopes[i] = predict(moved);
      for (std::size_t j = 0; j < slopes[i].size(); ++j) slopes[i][j] = (slopes[i][j] - predictions[j]) / shift;
    });
    if (std::ranges::any_of(slopes, &Point::empty)) {
      score.log_likelihood = -HUGE_VAL;
      return;
    }
    std::ranges::fill(score.gradient, 0);
    information_.assign(size_ * size_, 0);
    for (std::size_t j = 0; j < predictions.size(); ++j) {
      const auto [slope, curvature] = objective_.derivatives(j, predictions[j]);
      for (std::size_t i = 0; i < size_; ++i) {
        score.gradient[i] += slope * slopes[i][j];
        for (std::size_t k = 0; k < size_; ++k) information_[i * size_ + k] += curvature * slopes[i][j] * slopes[k][j];
      }
    }
    height_ = height;
    solution_ = {.point = point, .predictions = std::move(predictions), .slopes = std::move(slopes)};
    trail_.push_back({point, score.gradient});
    score.information = information_;
    for (std::size_t visit = std::max<std::size_t>(trail_.size(), 4) - 3; visit < trail_.size(); ++visit)
      correct(score.information, trail_[visit - 1], trail_[visit]);
  }

  /// Where the family does not hold, Fisher's information is not the curvature. The BFGS update makes it agree with how
  /// the gradient changed over a short step.
  void correct(std::vector<double>& matrix, const Visit& from, const Visit& to) const {
    Point step(size_);
    Point change(size_);
    Point expected(size_);
    for (std::size_t i = 0; i < size_; ++i) {
      step[i] = to.point[i] - from.point[i];
      change[i] = from.gradient[i] - to.gradient[i];
    }
    for (std::size_t i = 0; i < size_; ++i)
      expected[i] = std::inner_product(step.begin(), step.end(), matrix.begin() + i * size_, 0.0);
    const double seen = dot(step, change);
    const double foreseen = dot(step, expected);
    if (dot(step, step) > 0.25 || seen <= 0.02 * foreseen || foreseen <= 0) return;
    for (std::size_t i = 0; i < size_; ++i)
      for (std::size_t k = 0; k < size_; ++k)
        matrix[i * size_ + k] += change[i] * change[k] / seen - expected[i] * expected[k] / foreseen;
  }

  const Coordinates& coordinates_;
  const Objective& objective_;
  std::size_t size_;
  double height_ = -HUGE_VAL;
  Solution solution_;
  std::vector<double> information_;
  std::vector<Visit> trail_;
};

}  // namespace

Objective likelihood_of(const Sample& sample) {
  return {.predict = [&sample](const Model& model) { return log_masses(model, sample); },
          .score = [&sample](std::span<const double> masses) { return count_likelihood(masses, sample); },
          .derivatives =
              [&sample](std::size_t j, double log_mass) {
                const double expected = sample.count * std::exp(log_mass);
                return std::array{sample.cells[j].count - (sample.is_events ? expected : 0), expected};
              },
          .size = sample.count};
}

Solution search(const Coordinates& coordinates, const Objective& objective, std::size_t climbs) {
  const std::vector<Point> starts = coordinates.starts();
  const Climber fresh(coordinates, objective);
  std::vector<std::pair<double, std::size_t>> order(starts.size());
  numerics::parallel_for(starts.size(),
                         [&](std::size_t i) { order[i] = {-fresh.score_of(fresh.predict(starts[i])), i}; });
  std::ranges::sort(order);
  std::vector<Climber> climbers(std::min(climbs, starts.size()), fresh);
  numerics::parallel_for(climbers.size(), [&](std::size_t i) { climbers[i].climb(starts[order[i].second]); });
  // A later climb must win clearly, so that rounding does not choose between equal summits.
  const Climber* best = &climbers.front();
  for (const Climber& climber : climbers)
    if (climber.height() > best->height() + 0.01) best = &climber;
  require(best->height() > -HUGE_VAL, "no member of the family can be fitted to this data");
  return best->solution();
}

Model in_data_units(const Model& model, const Sample& sample) { return model.scaled(sample.unit, 1 / sample.time); }

}  // namespace levykit::fitting
