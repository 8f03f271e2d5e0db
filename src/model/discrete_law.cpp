#include <algorithm>

#include "model/law_method.hpp"
#include "numerics/roots.hpp"
#include "numerics/special.hpp"

namespace levykit::model {
namespace {

constexpr double negligible = 1e-19;
constexpr double most_products = 4e6;
constexpr std::size_t most_copies = 5000;

struct Point {
  double value = 0;
  double probability = 0;
};

class DiscreteLaw final : public Law::Method {
 public:
  DiscreteLaw(std::vector<Point> points, double resolution) : points_(std::move(points)), resolution_(resolution) {
    double sum = 0;
    for (const Point& point : points_) cumulative_.push_back(sum += point.probability);
  }

  [[nodiscard]] double density(double /*x*/) const override { return 0; }

  [[nodiscard]] double cdf(double x) const override {
    const std::size_t count = std::ranges::upper_bound(points_, x + resolution_, {}, &Point::value) - points_.begin();
    return count == 0 ? 0 : cumulative_[count - 1];
  }

  [[nodiscard]] double quantile(double probability) const override {
    return points_[std::lower_bound(cumulative_.begin(), cumulative_.end() - 1, probability) - cumulative_.begin()]
        .value;
  }

  [[nodiscard]] double expected_excess(Side side, double x) const override {
    double sum = 0;
    for (const auto& [value, probability] : points_) sum += probability * std::max(0.0, sign_of(side) * (value - x));
    return sum;
  }

  [[nodiscard]] double error() const override { return std::max(1e-15, std::abs(1 - cumulative_.back())); }

 private:
  std::vector<Point> points_;
  std::vector<double> cumulative_;
  double resolution_;
};

/// A copy of one law at each point.
class ShiftedLaws final : public Law::Method {
 public:
  ShiftedLaws(std::vector<Point> points, std::shared_ptr<const Law::Method> rest)
      : points_(std::move(points)), rest_(std::move(rest)) {}

  [[nodiscard]] double density(double x) const override {
    return mixed([&](double shift) { return rest_->density(x - shift); });
  }
  [[nodiscard]] double cdf(double x) const override {
    return mixed([&](double shift) { return rest_->cdf(x - shift); });
  }
  [[nodiscard]] double expected_excess(Side side, double x) const override {
    return mixed([&](double shift) { return rest_->expected_excess(side, x - shift); });
  }
  [[nodiscard]] double error() const override { return rest_->error(); }

  [[nodiscard]] double quantile(double probability) const override {
    const double own = rest_->quantile(probability);
    const double low = own + points_.front().value;
    const double high = own + points_.back().value;
    if (cdf(low) >= probability || cdf(high) < probability) return cdf(low) >= probability ? low : high;
    return numerics::find_root([&](double x) { return cdf(x) - probability; }, low, high, 1e-15 * (high - low));
  }

 private:
  template <class Function>
  [[nodiscard]] double mixed(const Function& function) const {
    double sum = 0;
    for (const auto& [value, probability] : points_) sum += probability * function(value);
    return sum;
  }

  std::vector<Point> points_;
  std::shared_ptr<const Law::Method> rest_;
};

/// The sums of the points and of a Poisson number of jumps, sorted, with those closer than `resolution` joined.
std::vector<Point> convolve(const std::vector<Point>& points, double size, double mean, double reach,
                            double resolution) {
  std::vector<Point> sums;
  for (auto count = static_cast<std::int64_t>(std::max(0.0, mean - reach)); count <= mean + reach; ++count) {
    const double chance = std::exp(count * std::log(mean) - mean - numerics::log_gamma(count + 1.0));
    for (const auto& [value, probability] : points)
      if (chance * probability > negligible) sums.push_back({value + count * size, chance * probability});
  }
  std::ranges::sort(sums, {}, &Point::value);
  std::vector<Point> joined;
  for (const Point& point : sums) {
    if (joined.empty() || point.value - joined.back().value > resolution) joined.push_back({point.value, 0});
    joined.back().probability += point.probability;
  }
  return joined;
}

}  // namespace

std::unique_ptr<const Law::Method> discrete_law(const std::vector<Model::Atom>& atoms, double time,
                                                std::shared_ptr<const Law::Method> rest) {
  double resolution = 0;
  for (const auto& [size, rate] : atoms) resolution += 1e-14 * std::abs(size) * (10 + rate * time);
  std::vector<Point> points{{0, 1}};
  double work = 0;
  for (const auto& [size, rate] : atoms) {
    const double reach = 15 + 10 * std::sqrt(rate * time);
    const double products = (reach + std::min(reach, rate * time)) * points.size();
    work += products;
    if (products > most_products || work > 10 * most_products) return nullptr;
    points = convolve(points, size, rate * time, reach, resolution);
  }
  if (!rest) return std::make_unique<DiscreteLaw>(std::move(points), resolution);
  if (points.size() > most_copies) return nullptr;
  return std::make_unique<ShiftedLaws>(std::move(points), std::move(rest));
}

}  // namespace levykit::model
