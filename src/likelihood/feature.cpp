#include "likelihood/feature.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/kernels.hpp"

namespace levykit::likelihood {
namespace {

/// A bump's standard deviation in cells, and its values out to four of those.
struct Shape {
  double deviation;
  int stride;
  std::vector<double> values;

  [[nodiscard]] int reach() const { return static_cast<int>(values.size() / 2); }
};

const Shape& shape_of(int width) {
  static const auto shapes = [] {
    std::vector<Shape> all;
    for (double deviation = 0.45; all.size() < Feature::bump_widths; deviation *= 1.3) {
      Shape& shape = all.emplace_back(Shape{deviation, std::max(1, static_cast<int>(deviation / 5))});
      const int reach = static_cast<int>(4 * deviation);
      for (int i = -reach; i <= reach; ++i) shape.values.push_back(std::exp(-i * i / (2 * deviation * deviation)));
    }
    return all;
  }();
  return shapes[width];
}

/// The log Bayes factor for a term with this score and information, the other terms having been allowed for.
/// Among few jumps the score overstates a rise, so it is tempered as a Poisson deviance is.
double log_factor(double score, double information, double unadjusted) {
  const double precision = std::max(information, 0.0) + Feature::height_precision;
  return score * score / (2 * (precision + std::max(score, 0.0) * precision / (unadjusted + 1) / 3)) -
         std::log(precision / Feature::height_precision) / 2;
}

}  // namespace

void Feature::append_column(std::size_t length, std::vector<double>& columns) const {
  for (int i = 0; i < static_cast<int>(length); ++i) {
    if (width == step)
      columns.push_back(i >= place ? 1 : 0);
    else
      columns.push_back(std::abs(i - place) <= shape_of(width).reach()
                            ? shape_of(width).values[i - place + shape_of(width).reach()]
                            : 0);
  }
}

std::vector<Feature> Feature::neighbours(std::size_t length) const {
  std::vector<Feature> all;
  if (width == step) {
    for (const int offset : {-3, -2, -1, 1, 2, 3}) all.push_back({step, place + offset});
  } else {
    const int stride = shape_of(width).stride;
    all = {{width, place - stride}, {width, place + stride}};
    if (width > 0) all.push_back({width - 1, place});
    if (width + 1 < bump_widths) all.push_back({width + 1, place});
  }
  std::erase_if(all, [&](const Feature& other) {
    return other.place < (width == step ? 1 : 0) || other.place >= static_cast<int>(length);
  });
  return all;
}

double Feature::log_prior(std::size_t length) const {
  constexpr double odds = 0.3;
  return std::log(odds * (width == step ? 1.0 : static_cast<double>(shape_of(width).stride) / bump_widths) /
                  static_cast<double>(length));
}

std::vector<Proposal> propose(std::span<const double> counts, std::span<const double> means, const double* columns,
                              const numerics::Maximum& fit) {
  const std::size_t length = counts.size();
  const std::size_t count = fit.parameters.size();
  // Rows: the fit's terms made orthonormal, times the means; then the residuals.
  const std::vector<double> whitening = fit.curvature.inverse_factor();
  std::vector<double> rows((count + 1) * length);
  for (std::size_t k = 0; k < count; ++k) {
    numerics::combine({columns, k + 1, length}, whitening.data() + k * count, rows.data() + k * length);
    for (std::size_t i = 0; i < length; ++i) rows[k * length + i] *= means[i];
  }
  for (std::size_t i = 0; i < length; ++i) rows[count * length + i] = counts[i] - means[i];

  std::vector<Proposal> best(2);
  std::vector<double> sums(count + 1);
  const auto consider = [&](Proposal& proposal, Feature feature, double information, double log_prior) {
    double explained = 0;
    for (std::size_t k = 0; k < count; ++k) explained += sums[k] * sums[k];
    const double gain = log_factor(sums[count], information - explained, information) + log_prior;
    if (gain > proposal.log_gain) proposal = {feature, gain};
  };

  double information = 0;
  const double step_prior = Feature{}.log_prior(length);
  for (std::size_t place = length; place-- > 1;) {
    for (std::size_t k = 0; k <= count; ++k) sums[k] += rows[k * length + place];
    consider(best[0], {Feature::step, static_cast<int>(place)}, information += means[place], step_prior);
  }
  for (int width = 0; width < Feature::bump_widths; width += 3) {
    const Shape& shape = shape_of(width);
    const double log_prior = Feature{width}.log_prior(length);
    for (int place = 0; place < static_cast<int>(length); place += std::max(1, static_cast<int>(shape.deviation))) {
      const int first = std::max(0, place - shape.reach());
      const int size = std::min<int>(length, place + shape.reach() + 1) - first;
      const double* values = shape.values.data() + (first - place + shape.reach());
      information = 0;
      std::ranges::fill(sums, 0);
      for (int i = 0; i < size; ++i) {
        information += values[i] * values[i] * means[first + i];
        for (std::size_t k = 0; k <= count; ++k) sums[k] += values[i] * rows[k * length + first + i];
      }
      consider(best[1], {width, place}, information, log_prior);
    }
  }
  return best;
}

}  // namespace levykit::likelihood
