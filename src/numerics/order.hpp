#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace levykit::numerics {

/// The value with this share of the others below it. There must be at least one.
[[nodiscard]] inline double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), at, values.end());
  return *at;
}

/// The mean of the two middle values, so that it changes sign with them.
[[nodiscard]] inline double median(std::vector<double> values) {
  const auto upper = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), upper, values.end());
  return values.size() % 2 == 1 ? *upper : (*upper + *std::max_element(values.begin(), upper)) / 2;
}

/// Least squares of y on x, one weighted point at a time.
class Regression {
 public:
  void add(double x, double y, double weight = 1) {
    if (weight <= 0) return;
    weight_ += weight;
    const double dx = x - mean_x_;
    const double dy = y - mean_y_;
    mean_x_ += dx * weight / weight_;
    mean_y_ += dy * weight / weight_;
    xx_ += weight * dx * (x - mean_x_);
    xy_ += weight * dx * (y - mean_y_);
    yy_ += weight * dy * (y - mean_y_);
  }

  [[nodiscard]] double weight() const { return weight_; }
  [[nodiscard]] double mean_x() const { return mean_x_; }
  [[nodiscard]] double mean_y() const { return mean_y_; }
  [[nodiscard]] double x_squares() const { return xx_; }  ///< About the mean.
  [[nodiscard]] double slope() const { return xx_ > 0 ? xy_ / xx_ : 0; }
  [[nodiscard]] double correlation() const { return xx_ > 0 && yy_ > 0 ? xy_ / std::sqrt(xx_) / std::sqrt(yy_) : 0; }

 private:
  double weight_ = 0;
  double mean_x_ = 0;
  double mean_y_ = 0;
  double xx_ = 0;
  double xy_ = 0;
  double yy_ = 0;
};

}  // namespace levykit::numerics
