#include "projection/side_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

#include "numerics/cholesky.hpp"
#include "numerics/kernels.hpp"
#include "projection/functions.hpp"

namespace levykit::projection {

std::vector<SideSums> fit_polynomials(const Nodes& nodes, int cells, int degree, SideFit& fit) {
  std::vector<SideSums> sums(degree + 1);
  fit.table.assign(cells * (degree + 1) * recurrence_size, 0);
  fit.coefficients.assign(cells * (degree + 1), 0);
  struct Point {
    double u, measure, jumps, before, value, squares;
  };
  std::vector<Point> points;
  for (int cell = 0; cell < cells; ++cell) {
    const double left = static_cast<double>(cell) / cells;
    const double right = static_cast<double>(cell + 1) / cells;
    const bool vanishes = cell == 0 && nodes.axis.singular();
    const auto add_point = [&](double position, double measure, double jumps) {
      points.push_back({2 * (position * cells - cell) - 1, measure, jumps, 0, vanishes ? position : 1, 0});
    };
    points.clear();
    for (std::size_t i = nodes.first_node(left), end = nodes.first_node(right); i < end; ++i)
      add_point(nodes.positions[i], nodes.measure[i], nodes.jumps[i]);
    // The cell's ends carry no weight; they are where the supremum usually is.
    add_point(left, 0, 0);
    add_point(right, 0, 0);

    // Stieltjes' procedure: each polynomial comes from the two before it.
    SideSums so_far;
    for (int j = 0; j <= degree; ++j) {
      if (!vanishes || j < degree) {
        double squared_norm = 0;
        double center = 0;
        for (const Point& point : points) {
          const double mass = point.measure * point.value * point.value;
          squared_norm += mass;
          center += mass * point.u;
        }
        const double norm = std::sqrt(squared_norm);
        const double scaling = 1 / norm;
        center /= squared_norm;
        double coefficient = 0;
        for (Point& point : points) {
          const double value = point.value * scaling;
          coefficient += point.jumps * value;
          so_far.variance += point.jumps * value * value;
          so_far.sup = std::max(so_far.sup, point.squares += value * value);
          point.value = (point.u - center) * value - norm * point.before;
          point.before = value;
        }
        const std::size_t index = cell * (degree + 1) + j;
        std::ranges::copy(std::array{center, norm, scaling}, fit.table.begin() + index * recurrence_size);
        fit.coefficients[index] = coefficient;
        so_far.norm += coefficient * coefficient;
        so_far.dimension += 1;
        if (!std::isfinite(so_far.variance)) so_far.sup = HUGE_VAL;
      }
      // A function that vanishes at 0 has one degree more than its place says.
      if (vanishes && j == degree) break;
      SideSums& total = sums[vanishes ? j + 1 : j];
      total = {total.dimension + so_far.dimension, std::max(total.sup, so_far.sup), total.variance + so_far.variance,
               total.norm + so_far.norm};
    }
  }
  return sums;
}

namespace {

/// Sums over the nodes of the functions before they are made orthonormal.
struct RawSums {
  std::size_t size;
  std::vector<double> gram = std::vector<double>(size * size);     ///< Of their products, by the measure.
  std::vector<double> squares = std::vector<double>(size * size);  ///< The same, by the jumps.
  std::vector<double> values = std::vector<double>(size);          ///< Of the functions themselves, by the jumps.
};

/// Makes the functions orthonormal in order, so that the first few of them are a basis too. Returns the sums for each
/// of `dimensions`, which increase. `sample(i, at)` gives the functions at the i-th of `samples` positions.
template <class Sample>
std::vector<SideSums> orthonormal_sums(const RawSums& raw, const std::vector<std::size_t>& dimensions, int samples,
                                       const Sample& sample, SideFit& fit) {
  const std::size_t size = raw.size;
  std::vector<SideSums> sums;
  for (const std::size_t dimension : dimensions)
    sums.push_back({.dimension = static_cast<int>(dimension), .sup = HUGE_VAL});
  numerics::Cholesky cholesky;
  if (!cholesky.factor(raw.gram, size)) return sums;
  fit.table = cholesky.inverse_factor();
  const numerics::Vectors table{fit.table.data(), size, size};
  fit.coefficients.resize(size);
  numerics::dot_products({raw.values.data(), 1, size}, table, fit.coefficients.data());
  std::vector<double> products(size * size);
  numerics::dot_products(table, {raw.squares.data(), size, size}, products.data());

  std::vector<double> dense(samples * size);
  BasisValues at;
  for (int i = 0; i < samples; ++i) {
    sample(i, at);
    std::ranges::copy(at.values, dense.begin() + static_cast<std::ptrdiff_t>(i * size + at.first));
  }
  std::vector<double> sampled(size * samples);
  numerics::dot_products(table, {dense.data(), static_cast<std::size_t>(samples), size}, sampled.data());
  std::vector<double> squares(samples);
  SideSums so_far;
  for (std::size_t k = 0, next = 0; k < size; ++k) {
    so_far.norm += fit.coefficients[k] * fit.coefficients[k];
    so_far.variance = std::inner_product(table.data + k * size, table.data + k * size + k + 1,
                                         products.data() + k * size, so_far.variance);
    for (int i = 0; i < samples; ++i) squares[i] += sampled[k * samples + i] * sampled[k * samples + i];
    if (k + 1 == dimensions[next])
      sums[next++] = {static_cast<int>(k + 1), std::ranges::max(squares), so_far.variance, so_far.norm};
  }
  return sums;
}

}  // namespace

SideSums fit_splines(const Nodes& nodes, int cells, int degree, SideFit& fit) {
  const std::size_t size = function_count(BasisKind::spline, cells, degree);
  const std::size_t living = degree + 1;
  const bool vanishes = nodes.axis.singular();
  const auto evaluate = [&](double position, BasisValues& at) {
    raw_functions(BasisKind::spline, cells, degree, position, at);
    if (vanishes && at.first == 0) at.values[0] = 0;
  };
  RawSums raw{size};
  BasisValues at;
  for (std::size_t node = 0; node < nodes.positions.size(); ++node) {
    evaluate(nodes.positions[node], at);
    for (std::size_t i = 0; i < living; ++i) {
      const std::size_t row = (at.first + i) * size + at.first;
      const double by_measure = nodes.measure[node] * at.values[i];
      const double by_jumps = nodes.jumps[node] * at.values[i];
      raw.values[at.first + i] += by_jumps;
      for (std::size_t j = 0; j < living; ++j) {
        raw.gram[row + j] += by_measure * at.values[j];
        raw.squares[row + j] += by_jumps * at.values[j];
      }
    }
  }
  // The function that does not vanish at 0 stays as a placeholder that is 0 everywhere.
  if (vanishes) raw.gram[0] = 1;
  const auto sample = [&](int i, BasisValues& values) { evaluate(i / (2.0 * cells), values); };
  SideSums sums = orthonormal_sums(raw, {size}, 2 * cells + 1, sample, fit)[0];
  if (vanishes && !fit.table.empty()) fit.table[0] = 0;
  sums.dimension -= vanishes ? 1 : 0;
  return sums;
}

std::vector<SideSums> fit_waves(const Nodes& nodes, std::span<const int> frequencies, SideFit& fit) {
  // A product of two waves is the sum of two others, so the waves up to twice the frequency give every sum.
  const int most = frequencies.back();
  std::vector<double> by_measure(4 * most - 1);
  std::vector<double> by_jumps(by_measure.size());
  const std::size_t count = nodes.positions.size();
  std::vector<double> turns(2 * count);
  for (std::size_t node = 0; node < count; ++node) {
    turns[node] = std::cos(2 * std::numbers::pi * nodes.positions[node]);
    turns[count + node] = std::sin(2 * std::numbers::pi * nodes.positions[node]);
  }
  by_measure[0] = numerics::extent_of(nodes.measure).sum;
  by_jumps[0] = numerics::extent_of(nodes.jumps).sum;
  std::vector<double> weights = nodes.measure;
  weights.insert(weights.end(), nodes.jumps.begin(), nodes.jumps.end());
  // The cosines at every node, then the sines, turned on by one frequency at a time.
  std::vector<double> waves = turns;
  for (std::size_t k = 1; k < by_measure.size(); k += 2) {
    std::array<double, 4> sums{};
    numerics::dot_products({weights.data(), 2, count}, {waves.data(), 2, count}, sums.data());
    std::tie(by_measure[k], by_measure[k + 1], by_jumps[k], by_jumps[k + 1]) = std::tuple_cat(sums);
    for (std::size_t node = 0; node < count; ++node) {
      const double cosine = waves[node];
      waves[node] = cosine * turns[node] - waves[count + node] * turns[count + node];
      waves[count + node] = waves[count + node] * turns[node] + cosine * turns[count + node];
    }
  }
  const auto product = [](const std::vector<double>& sums, int i, int j) {
    const auto cosine = [&](int frequency) { return sums[frequency == 0 ? 0 : 2 * std::abs(frequency) - 1]; };
    const auto sine = [&](int frequency) {
      return frequency == 0 ? 0 : frequency > 0 ? sums[2 * frequency] : -sums[-2 * frequency];
    };
    const int one = (i + 1) / 2;
    const int other = (j + 1) / 2;
    const bool first_sine = i > 0 && i % 2 == 0;
    const bool second_sine = j > 0 && j % 2 == 0;
    if (first_sine == second_sine) return (cosine(one - other) + (first_sine ? -1 : 1) * cosine(one + other)) / 2;
    return (sine(one + other) + sine(first_sine ? one - other : other - one)) / 2;
  };
  const int size = 2 * most - 1;
  RawSums raw{static_cast<std::size_t>(size)};
  for (int k = 0; k < size * size; ++k) {
    raw.gram[k] = product(by_measure, k / size, k % size);
    raw.squares[k] = product(by_jumps, k / size, k % size);
  }
  std::copy_n(by_jumps.begin(), size, raw.values.begin());
  std::vector<std::size_t> dimensions;
  for (const int count : frequencies) dimensions.push_back(2 * count - 1);
  const auto sample = [&](int i, BasisValues& values) {
    raw_functions(BasisKind::trigonometric, most, 0, i / (4.0 * most), values);
  };
  return orthonormal_sums(raw, dimensions, 4 * most, sample, fit);
}

}  // namespace levykit::projection
