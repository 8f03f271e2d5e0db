#include "model/panels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/legendre.hpp"

namespace levykit::model {
namespace {

constexpr double most_log_change = 4;  ///< Of the density, across one panel.
constexpr double negligible_log = 700;

}  // namespace

Panels::Panels(const Measure& measure, Side side) : measure_(measure), side_(side), shape_(measure.shape(side)) {
  const std::vector<double> knots = measure.knots(side);
  first_knot_ = knots.front();
  last_knot_ = knots.back();
  if (shape_.resolved) {
    edges_ = knots;
  } else {
    double floor = -infinity;
    for (const double knot : knots) floor = std::max(floor, log_mass(knot) - negligible_log);
    edges_ = {first_knot_};
    if (shape_.reaches_zero) march(-1, std::max(first_knot_ * 0x1p-64, 1e-300), floor);
    std::ranges::reverse(edges_);
    for (std::size_t i = 1; i < knots.size(); ++i) subdivide(knots[i - 1], knots[i], floor);
    const double reach = std::isinf(shape_.tail_index) ? infinity : 0x1p128;
    if (shape_.unbounded) march(1, std::min(last_knot_ * reach, 1e300), floor);
  }
  tabulate();
}

/// Adds panels outwards from the last edge, until the limit or until the density is negligible.
void Panels::march(double direction, double limit, double floor) {
  double step = 1;
  while ((limit - edges_.back()) * direction > 0 && log_mass(edges_.back()) > floor) {
    const double from = edges_.back();
    const auto next = [&] { return from * std::exp2(direction * step); };
    const double level = measure_.log_density(side_, from);
    step = std::min(1.0, 2 * step);
    while (step > 1e-14 && std::abs(measure_.log_density(side_, next()) - level) > most_log_change) step /= 2;
    edges_.push_back(next());
  }
}

void Panels::subdivide(double low, double high, double floor) {
  const double left = log_mass(low);
  const double right = log_mass(high);
  const bool coarse = high > 2 * low || std::abs(left - right) > most_log_change;
  if (!coarse || std::max(left, right) < floor || high - low < 1e-13 * low) return edges_.push_back(high);
  const double middle = std::sqrt(low) * std::sqrt(high);
  subdivide(low, middle, floor);
  subdivide(middle, high, floor);
}

void Panels::tabulate() {
  for (auto& sums : above_) sums.assign(edges_.size(), 0);
  for (std::size_t j = 0; j + 1 < edges_.size(); ++j) {
    const auto nodes = numerics::nodes_between(edges_[j], edges_[j + 1]);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      double term = numerics::gauss_rule().weights[i] * (edges_[j + 1] - edges_[j]) / 2 * density(nodes[i]);
      for (std::size_t power = 0; power < tabulated_powers; ++power, term *= nodes[i]) above_[power][j] += term;
    }
  }
  for (std::size_t power = 0; power < tabulated_powers; ++power) {
    std::vector<double>& sums = above_[power];
    below_[power].resize(sums.size());
    std::exclusive_scan(sums.begin(), sums.end(), below_[power].begin(), 0.0);
    std::partial_sum(sums.rbegin(), sums.rend(), sums.rbegin());
  }
}

std::size_t Panels::panel_of(double size) const {
  return std::upper_bound(edges_.begin(), edges_.end() - 1, size) - edges_.begin() - 1;
}

double Panels::panel_moment(double power, double low, double high) const {
  if (low >= high) return 0;
  if (power == 0) return numerics::gauss([&](double x) { return density(x); }, low, high);
  return numerics::gauss([&](double x) { return std::exp(measure_.log_density(side_, x) + power * std::log(x)); }, low,
                         high);
}

/// The moment of the power law that continues the density from `edge`.
double Panels::outer_moment(double edge, double index, double power, double low, double high) const {
  if (low >= high || std::isinf(index)) return 0;
  const double growth = power - index;
  if ((low == 0 && growth <= 0) || (high == infinity && growth >= 0)) return infinity;
  const double span = std::log(high) - std::log(low);
  const double larger_end = growth > 0 ? high : low;
  const double height = std::exp(log_mass(edge) + power * std::log(edge) + growth * std::log(larger_end / edge));
  return height * (growth == 0 ? span : -std::expm1(-std::abs(growth) * span) / std::abs(growth));
}

double Panels::moment(double power, double low, double high) const {
  const double front = edges_.front();
  const double back = edges_.back();
  double sum = outer_moment(front, shape_.head_index, power, low, std::min(high, front)) +
               outer_moment(back, shape_.tail_index, power, std::max(low, back), high);
  low = std::max(low, front);
  high = std::min(high, back);
  if (low >= high) return sum;
  const std::size_t first = panel_of(low);
  const std::size_t last = panel_of(high);
  if (first == last) return sum + panel_moment(power, low, high);
  const std::size_t begin = low == edges_[first] ? first : first + 1;
  const std::size_t end = high == edges_[last + 1] ? last + 1 : last;
  sum += panel_moment(power, low, edges_[begin]) + panel_moment(power, edges_[end], high);
  if (power == 0 || power == 1 || power == 2) {
    const auto& below = below_[static_cast<std::size_t>(power)];
    const auto& above = above_[static_cast<std::size_t>(power)];
    return sum + (below[begin] < above[end] ? below[end] - below[begin] : above[begin] - above[end]);
  }
  for (std::size_t j = begin; j < end; ++j) sum += panel_moment(power, edges_[j], edges_[j + 1]);
  return sum;
}

/// An integral outside the panels. Towards zero or infinity its octaves form a geometric series.
double Panels::outer_integral(const std::function<double(double)>& integrand, double from, double to) const {
  const auto between = [&](double one, double other) {
    const auto in_logs = [&](double t) { return integrand(std::exp(t)) * std::exp(t); };
    return numerics::integrate(in_logs, std::log(std::min(one, other)), std::log(std::max(one, other)));
  };
  if (to > 0 && to < infinity) return between(from, to);
  const double ratio = to == 0 ? 0.5 : 2;
  const double first = between(from, from * ratio);
  if (first == 0) return 0;
  const double decay = between(from * ratio, from * ratio * ratio) / first;
  return decay < 1 ? first / (1 - decay) : first * infinity;
}

double Panels::integrate(const std::function<double(double)>& f, double low, double high) const {
  const std::function<double(double)> integrand = [&](double x) {
    const double height = density(x);
    return height > 0 ? height * f(x) : 0;
  };
  double sum = 0;
  double magnitude = 0;
  // Goes through the panels from one towards an end, and tells whether there was still something to add there.
  const auto sweep = [&](std::size_t start, int direction) {
    int quiet = 0;
    for (std::size_t j = start; j < edges_.size() - 1 && quiet < 4; j += direction) {
      const double from = std::max(low, edges_[j]);
      const double to = std::min(high, edges_[j + 1]);
      if (from >= to) break;
      const double piece = numerics::integrate(integrand, from, to, 1e-11, 1e-15 * magnitude);
      sum += piece;
      magnitude += std::abs(piece);
      const bool outside = direction > 0 ? from >= last_knot_ : to <= first_knot_;
      quiet = outside && piece != 0 && std::abs(piece) < 1e-16 * magnitude ? quiet + 1 : 0;
    }
    return quiet < 4;
  };
  bool head_matters = true;
  bool tail_matters = true;
  if (low < edges_.back() && high > edges_.front()) {
    const std::size_t start = panel_of(std::clamp(first_knot_, low, std::nextafter(high, 0.0)));
    tail_matters = sweep(start, 1);
    head_matters = sweep(start - 1, -1);
  }
  if (head_matters && low < edges_.front() && std::isfinite(shape_.head_index))
    sum += outer_integral(integrand, std::min(high, edges_.front()), low);
  if (tail_matters && high > edges_.back() && std::isfinite(shape_.tail_index))
    sum += outer_integral(integrand, std::max(low, edges_.back()), high);
  return sum;
}

}  // namespace levykit::model
