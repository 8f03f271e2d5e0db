#include "pac/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace levykit::pac {

Sample Sample::rows(std::size_t begin, std::size_t end) const {
  Sample part{.y = y.subspan(begin, end - begin)};
  for (const auto column : x) part.x.push_back(column.subspan(begin, end - begin));
  return part;
}

std::vector<double> Sample::residuals(std::span<const double> weights) const {
  std::vector<double> errors(y.begin(), y.end());
  for (std::size_t j = 0; j < x.size(); ++j)
    for (std::size_t i = 0; i < errors.size(); ++i) errors[i] -= weights[j] * x[j][i];
  return errors;
}

std::vector<double> Sample::feature_norms() const {
  std::vector<double> norms(size());
  for (const auto column : x)
    for (std::size_t i = 0; i < norms.size(); ++i) norms[i] += column[i] * column[i];
  for (double& norm : norms) norm = std::sqrt(norm);
  return norms;
}

double norm_of(std::span<const double> vector) {
  return std::sqrt(std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0));
}

double mean_of(std::span<const double> values) { return std::reduce(values.begin(), values.end()) / values.size(); }

double variance_of(std::span<const double> values) {
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / (values.size() - 1.0);
}

double typical_size(std::span<const double> values) {
  std::vector<double> sizes;
  sizes.reserve(values.size());
  for (const double value : values)
    if (value != 0) sizes.push_back(std::abs(value));
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  return *middle;
}

}  // namespace levykit::pac
