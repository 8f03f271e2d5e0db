#pragma once

#include <span>
#include <vector>

namespace levykit::pac {

/// A view of aligned increments: a column for each feature, and the target.
struct Sample {
  std::vector<std::span<const double>> x;
  std::span<const double> y;

  [[nodiscard]] std::size_t size() const { return y.size(); }
  [[nodiscard]] Sample rows(std::size_t begin, std::size_t end) const;
  /// y - w.x for each row.
  [[nodiscard]] std::vector<double> residuals(std::span<const double> weights) const;
  /// |x| for each row.
  [[nodiscard]] std::vector<double> feature_norms() const;
};

[[nodiscard]] double norm_of(std::span<const double> vector);
[[nodiscard]] double mean_of(std::span<const double> values);
/// The unbiased variance.
[[nodiscard]] double variance_of(std::span<const double> values);
/// The median size of the values that are not 0; 0 if all are.
[[nodiscard]] double typical_size(std::span<const double> values);

}  // namespace levykit::pac
