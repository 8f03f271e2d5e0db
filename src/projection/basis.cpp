#include "levykit/projection/basis.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "projection/functions.hpp"

namespace levykit {
namespace {

int cell_of(double position, int cells) { return std::clamp(static_cast<int>(position * cells), 0, cells - 1); }

const SideAxis* axis_of(const std::vector<SideAxis>& axes, double size) {
  const auto axis = std::ranges::find_if(axes, [&](const SideAxis& each) { return each.window.contains(size); });
  return axis == axes.end() ? nullptr : &*axis;
}

}  // namespace

double SideAxis::position(double magnitude) const {
  return partition == Partition::log ? std::log(magnitude / window.near) / std::log(window.far / window.near)
                                     : (magnitude - window.near) / (window.far - window.near);
}

double SideAxis::magnitude(double position) const {
  return partition == Partition::log ? window.near * std::pow(window.far / window.near, position)
                                     : window.near + position * (window.far - window.near);
}

double SideAxis::weight(double magnitude) const {
  if (weights.empty()) return power == 0 ? 1 : power == 1 ? 1 / magnitude : std::pow(magnitude, -power);
  const int steps = static_cast<int>(weights.size()) - 1;
  const double at = position(magnitude);
  const int below = cell_of(at, steps);
  return std::lerp(weights[below], weights[below + 1], at * steps - below);
}

std::size_t projection::function_count(BasisKind kind, int cells, int degree) {
  return kind == BasisKind::polynomial ? cells * (degree + 1)
         : kind == BasisKind::spline   ? cells + degree
                                       : 2 * cells - 1;
}

void projection::raw_functions(BasisKind kind, int cells, int degree, double position, BasisValues& at) {
  std::vector<double>& values = at.values;
  if (kind == BasisKind::trigonometric) {
    at.first = 0;
    values.assign(2 * cells - 1, 1);
    const double cosine = std::cos(2 * std::numbers::pi * position);
    const double sine = std::sin(2 * std::numbers::pi * position);
    for (std::size_t k = 1; k < values.size(); k += 2) {
      values[k] = k == 1 ? cosine : values[k - 2] * cosine - values[k - 1] * sine;
      values[k + 1] = k == 1 ? sine : values[k - 1] * cosine + values[k - 2] * sine;
    }
    return;
  }
  // Cox and de Boor's recurrence, on knots at the cells' edges that are repeated at both ends.
  const int cell = cell_of(position, cells);
  const double x = position * cells;
  at.first = cell;
  values.assign(degree + 1, 0);
  values[0] = 1;
  for (int order = 1; order <= degree; ++order) {
    double carried = 0;
    for (int r = 0; r < order; ++r) {
      const double right = std::min(cell + r + 1, cells);
      const double left = std::max(cell + r + 1 - order, 0);
      const double share = values[r] / (right - left);
      values[r] = carried + (right - x) * share;
      carried = (x - left) * share;
    }
    values[order] = carried;
  }
}

std::size_t Basis::side_size() const { return projection::function_count(kind, cells, degree); }

void Basis::evaluate(double size, BasisValues& at) const {
  at.values.clear();
  const SideAxis* axis = axis_of(axes, size);
  if (axis == nullptr) return;
  const std::size_t side = axis - axes.data();
  const std::size_t count = side_size();
  const double position = axis->position(std::abs(size));
  if (kind != BasisKind::polynomial) {
    thread_local BasisValues raw;
    projection::raw_functions(kind, cells, degree, position, raw);
    at.first = side * count + raw.first;
    at.values.resize(count - raw.first);
    for (std::size_t i = raw.first; i < count; ++i) {
      // The table is lower triangular.
      const auto end = raw.values.begin() + static_cast<std::ptrdiff_t>(std::min(raw.values.size(), i - raw.first + 1));
      at.values[i - raw.first] =
          std::transform_reduce(raw.values.begin(), end, tables[side].data() + i * count + raw.first, 0.0);
    }
    return;
  }
  const int cell = cell_of(position, cells);
  const double u = 2 * (position * cells - cell) - 1;
  at.first = side * count + cell * (degree + 1);
  const double* step = tables[side].data() + cell * (degree + 1) * projection::recurrence_size;
  double next = cell == 0 && axis->singular() ? position : 1;
  double before = 0;
  for (int j = 0; j <= degree; ++j, step += projection::recurrence_size) {
    const double value = next * step[2];
    at.values.push_back(value);
    next = (u - step[0]) * value - step[1] * before;
    before = value;
  }
}

double Basis::weight(double size) const {
  const SideAxis* axis = axis_of(axes, size);
  return axis == nullptr ? 0 : axis->weight(std::abs(size));
}

}  // namespace levykit
