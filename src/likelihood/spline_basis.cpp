#include "likelihood/spline_basis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "numerics/kernels.hpp"

namespace levykit::likelihood {

SplineBasis::SplineBasis(std::span<const double> sizes, std::vector<double> weights)
    : sizes_(sizes.begin(), sizes.end()), weights_(std::move(weights)) {
  const double total = numerics::extent_of(weights_).sum;
  for (double& weight : weights_) weight /= total;
  base_.assign(length(), 1);
  append_orthonormal(positions(Coordinate::log), base_);
  append_orthonormal(positions(Coordinate::linear), base_);
}

std::vector<double> SplineBasis::positions(Coordinate coordinate) const {
  std::vector<double> values = sizes_;
  for (double& value : values)
    value = coordinate == Coordinate::root ? std::sqrt(value / sizes_[0]) : value / sizes_[0];
  if (coordinate == Coordinate::log) numerics::log_in_place(values);
  const double first = values.front();
  const double width = values.back() - first;
  for (double& value : values) value = width > 0 ? (value - first) / width : 0;
  return values;
}

void SplineBasis::append_orthonormal(std::vector<double> column, std::vector<double>& columns) const {
  const auto product = [&](const double* other) {
    double sum = 0;
    for (std::size_t i = 0; i < length(); ++i) sum += weights_[i] * column[i] * other[i];
    return sum;
  };
  const double before = product(column.data());
  for (std::size_t start = 0; start < columns.size(); start += length()) {
    const double share = product(columns.data() + start);
    for (std::size_t i = 0; i < length(); ++i) column[i] -= share * columns[start + i];
  }
  // A term that the others already span, to rounding, is left at 0.
  const double after = product(column.data());
  const double scaling = after > 1e-16 * before ? 1 / std::sqrt(after) : 0;
  for (const double value : column) columns.push_back(value * scaling);
}

std::vector<double> SplineBasis::polynomials(Smoothness smoothness) const {
  std::vector<double> columns = base_;
  const std::vector<double> position = positions(smoothness.coordinate);
  std::vector<double> power(length(), 1);
  for (int degree = 1; degree < smoothness.order; ++degree) {
    for (std::size_t i = 0; i < length(); ++i) power[i] *= position[i];
    // The square of the root, and each other coordinate itself, is in the base.
    if (degree != (smoothness.coordinate == Coordinate::root ? 2 : 1)) append_orthonormal(power, columns);
  }
  return {columns.begin() + static_cast<std::ptrdiff_t>(base_.size()), columns.end()};
}

void SplineBasis::append_waves(Smoothness smoothness, std::size_t first, std::size_t last,
                               std::vector<double>& columns) const {
  const std::size_t n = length();
  const bool sines = smoothness.order % 2 == 0;
  columns.resize(columns.size() + (last - first) * n);
  double* const waves = columns.data() + columns.size() - last * n;
  if (first == 0) {
    const std::vector<double> position = positions(smoothness.coordinate);
    for (std::size_t i = 0; i < n; ++i) {
      const double cosine = std::cos(std::numbers::pi * position[i]);
      waves[i] = sines ? std::sqrt(1 - cosine * cosine) : cosine;
      waves[n + i] = 2 * cosine * waves[i] - (sines ? 0 : 1);
    }
  }
  // Chebyshev's recurrence, with twice the cosine recovered from the first two waves.
  std::vector<double> twice_cosine(n);
  for (std::size_t i = 0; i < n; ++i)
    twice_cosine[i] = !sines ? 2 * waves[i] : waves[i] > 0 ? waves[n + i] / waves[i] : 0;
  for (std::size_t k = std::max<std::size_t>(first, 2); k < last; ++k)
    for (std::size_t i = 0; i < n; ++i)
      waves[k * n + i] = twice_cosine[i] * waves[(k - 1) * n + i] - waves[(k - 2) * n + i];
}

std::vector<double> SplineBasis::nearest(std::span<const double> values) const {
  std::vector<double> coefficients(base_count);
  for (std::size_t k = 0; k < base_count; ++k)
    for (std::size_t i = 0; i < length(); ++i) coefficients[k] += weights_[i] * values[i] * base_[k * length() + i];
  return coefficients;
}

std::size_t SplineBasis::waves_for(double degrees) {
  return std::min(most_waves, static_cast<std::size_t>(2 * degrees) + 3);
}

double SplineBasis::precision(Smoothness smoothness, std::size_t frequency, double degrees, double count) {
  const double ratio = static_cast<double>(frequency) / degrees;
  double precision = count / 2;
  for (int power = 0; power < smoothness.order; ++power) precision *= ratio * ratio;
  return precision;
}

Weights weights_of(std::vector<double> log_evidence) {
  const double most = std::ranges::max(log_evidence);
  for (double& value : log_evidence) value = std::exp(value - most);
  const double total = numerics::extent_of(log_evidence).sum;
  for (double& value : log_evidence) value /= total;
  return {std::move(log_evidence), most + std::log(total)};
}

}  // namespace levykit::likelihood
