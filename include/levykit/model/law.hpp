#pragma once

#include <memory>

#include "levykit/model/model.hpp"

namespace levykit {

/// The law of a model's increment over some time. Building it takes milliseconds and each value microseconds.
/// It is immutable, cheap to copy and safe to share between threads.
class Law {
 public:
  Law(const Model& model, double time);

  /// The density of the part that has one.
  [[nodiscard]] double density(double x) const;
  /// P(X <= x).
  [[nodiscard]] double cdf(double x) const;
  /// P(X > x).
  [[nodiscard]] double survival(double x) const { return 1 - cdf(x); }
  /// The least x with P(X <= x) >= probability.
  [[nodiscard]] double quantile(double probability) const;
  /// E max(X - x, 0) for the upper side, E max(x - X, 0) for the lower; infinite if that tail has no mean.
  [[nodiscard]] double expected_excess(Side side, double x) const;
  /// E |X - x|.
  [[nodiscard]] double mean_distance(double x) const {
    return expected_excess(Side::down, x) + expected_excess(Side::up, x);
  }
  /// An estimate of the largest absolute error of `cdf`.
  [[nodiscard]] double error() const;

  class Method;

 private:
  std::shared_ptr<const Method> method_;
  double shift_ = 0;
  double lowest_ = -Model::unbounded;
  double highest_ = Model::unbounded;
};

}  // namespace levykit
