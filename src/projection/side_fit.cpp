#include "projection/side_fit.hpp"

#include <algorithm>
#include <cmath>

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

SideSums fit_through_gram(const Nodes& nodes, BasisKind kind, int cells, int degree, SideFit& fit) {
  const std::size_t size = function_count(kind, cells, degree);
  const bool vanishes = nodes.axis.singular();
  BasisValues at;
  const auto evaluate = [&](double position) {
    raw_functions(kind, cells, degree, position, at);
    if (vanishes && at.first == 0) at.values[0] = 0;
  };
  std::vector<double> gram(size * size);
  std::vector<double> squares(size * size);
  std::vector<double> sums(size);
  // Neighbouring nodes at which the same functions live are summed together.
  constexpr std::size_t batch = 256;
  std::vector<double> columns;
  std::vector<double> block;
  for (int cell = 0, parts = kind == BasisKind::spline ? cells : 1; cell < parts; ++cell) {
    const std::size_t end = nodes.first_node(static_cast<double>(cell + 1) / parts);
    for (std::size_t begin = nodes.first_node(static_cast<double>(cell) / parts); begin < end; begin += batch) {
      const std::size_t length = std::min(batch, end - begin);
      const std::size_t living = kind == BasisKind::spline ? degree + 1 : size;
      columns.assign(living * length, 0);
      block.resize(living * living);
      for (std::size_t i = 0; i < length; ++i) {
        evaluate(nodes.positions[begin + i]);
        for (std::size_t j = 0; j < living && at.first == static_cast<std::size_t>(cell); ++j) {
          columns[j * length + i] = at.values[j];
          sums[cell + j] += nodes.jumps[begin + i] * at.values[j];
        }
      }
      for (const auto& [weights, matrix] : {std::pair(&nodes.measure, &gram), std::pair(&nodes.jumps, &squares)}) {
        numerics::weighted_gram({columns.data(), living, length}, weights->data() + begin, block.data());
        for (std::size_t k = 0; k < block.size(); ++k)
          (*matrix)[(cell + k / living) * size + cell + k % living] += block[k];
      }
    }
  }
  if (vanishes) gram[0] = 1;

  SideSums result{.dimension = static_cast<int>(size) - (vanishes ? 1 : 0), .sup = HUGE_VAL};
  numerics::Cholesky cholesky;
  if (!cholesky.factor(gram, size)) return result;
  fit.table = cholesky.inverse_factor();
  if (vanishes) fit.table[0] = 0;
  fit.coefficients.resize(size);
  numerics::dot_products({sums.data(), 1, size}, {fit.table.data(), size, size}, fit.coefficients.data());
  for (const double coefficient : fit.coefficients) result.norm += coefficient * coefficient;

  const std::vector<double> inverse = cholesky.inverse();
  for (std::size_t k = 0; k < inverse.size(); ++k) result.variance += inverse[k] * squares[k];
  result.sup = 0;
  const int samples = 8 * cells;
  for (int sample = 0; sample <= samples; ++sample) {
    evaluate(static_cast<double>(sample) / samples);
    double sum = 0;
    for (std::size_t i = 0; i < at.values.size(); ++i)
      for (std::size_t j = 0; j < at.values.size(); ++j)
        sum += at.values[i] * at.values[j] * inverse[(at.first + i) * size + at.first + j];
    result.sup = std::max(result.sup, sum);
  }
  return result;
}

}  // namespace levykit::projection
