#include "projection/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>
#include <utility>

#include "numerics/kernels.hpp"
#include "projection/functions.hpp"

namespace levykit::projection {
namespace {

constexpr std::size_t highest_order = 2 * highest_degree + 1;

/// The Legendre polynomials of degree below `order`, times `factor`, are added to `sums`.
inline void add_legendre(double u, double factor, std::size_t order, double* sums) {
  static constexpr auto steps = [] {
    std::array<std::array<double, 2>, highest_order + 1> table{};
    for (std::size_t j = 0; j < table.size(); ++j) table[j] = {(2.0 * j + 1) / (j + 1.0), j / (j + 1.0)};
    return table;
  }();
  double before = 0;
  for (std::size_t j = 0; j < order; ++j) {
    sums[j] += factor;
    before = std::exchange(factor, steps[j][0] * u * factor - steps[j][1] * before);
  }
}

struct Rule {
  std::vector<double> nodes;
  std::vector<double> weights;
  std::vector<double> from_moments;  ///< Row k gives node k's weight from the Legendre moments of a measure.
};

/// Gauss-Legendre rules of any order up to the highest; Boost's have theirs fixed at compile time.
const Rule& rule_of(std::size_t order) {
  static const auto rules = [] {
    std::array<Rule, highest_order + 1> all;
    for (std::size_t n = 1; n <= highest_order; ++n) {
      for (std::size_t k = 0; k < n; ++k) {
        double u = -std::cos(std::numbers::pi * (k + 0.75) / (n + 0.5));
        double slope = 0;
        std::array<double, highest_order + 1> values{};
        for (int newton = 0; newton < 6; ++newton) {
          values.fill(0);
          add_legendre(u, 1, n + 1, values.data());
          slope = n * (u * values[n] - values[n - 1]) / (u * u - 1);
          u -= values[n] / slope;
        }
        all[n].nodes.push_back(u);
        all[n].weights.push_back(2 / ((1 - u * u) * slope * slope));
        for (std::size_t j = 0; j < n; ++j) all[n].from_moments.push_back(all[n].weights[k] * (j + 0.5) * values[j]);
      }
    }
    return all;
  }();
  return rules[order];
}

/// Finds the span that holds a position in constant time.
class SpanFinder {
 public:
  explicit SpanFinder(const std::vector<double>& edges) : edges_(edges), first_(8 * edges.size() + 1) {
    for (std::size_t bucket = 0, span = 0; bucket < first_.size(); first_[bucket++] = span)
      span = advance(span, (static_cast<double>(bucket) - 1e-6) / static_cast<double>(first_.size() - 1));
  }

  [[nodiscard]] std::size_t operator()(double position) const {
    return advance(first_[static_cast<int>(position * static_cast<int>(first_.size() - 1))], position);
  }

 private:
  [[nodiscard]] std::size_t advance(std::size_t span, double position) const {
    while (position >= edges_[span + 1] && span + 2 < edges_.size()) ++span;
    return span;
  }

  const std::vector<double>& edges_;
  std::vector<std::uint32_t> first_;
};

/// Turns magnitudes in the window into positions.
void to_positions(const SideAxis& axis, std::vector<double>& numbers) {
  const auto [sign, near, far] = axis.window;
  const bool logs = axis.partition == Partition::log;
  if (logs) {
    for (double& number : numbers) number *= 1 / near;
    numerics::log_in_place(numbers);
  }
  const double origin = logs ? 0 : near;
  const double width = logs ? std::log(far / near) : far - near;
  for (double& number : numbers) number = std::min(std::max((number - origin) / width, 0.0), 1.0);
}

}  // namespace

Nodes::Nodes(const SideAxis& side, std::vector<double> cuts, std::size_t rule_order, const Visibility& visibility)
    : axis(side), order(rule_order), edges(std::move(cuts)) {
  const auto [sign, near, far] = axis.window;
  const bool logs = axis.partition == Partition::log;
  edges.insert(edges.end(), {0.0, 1.0});
  for (const double threshold : visibility.thresholds)
    if (threshold > near && threshold < far) edges.push_back(axis.position(threshold));
  // Quadrature is exact only where η is even in the position; elsewhere spans must be short, above all near 0.
  if (!axis.weights.empty() || axis.power != (logs ? 1 : 0)) {
    for (int step = 1; step < 64; ++step) edges.push_back(step / 64.0);
    for (double size = far / 1.5; size > std::max(near, 1e-15 * far); size /= 1.5) edges.push_back(axis.position(size));
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());

  const Rule& rule = rule_of(order);
  const std::size_t size = (edges.size() - 1) * order;
  const double width = logs ? std::log(far / near) : far - near;
  for (auto* column : {&positions, &magnitudes, &lengths, &measure, &jumps}) column->resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double half = (edges[i / order + 1] - edges[i / order]) / 2;
    positions[i] = edges[i / order] + half * (1 + rule.nodes[i % order]);
    magnitudes[i] = positions[i] * width;
    lengths[i] = half * rule.weights[i % order] * width;
  }
  if (logs) numerics::exp_in_place(magnitudes);
  for (std::size_t i = 0; i < size; ++i) {
    magnitudes[i] = logs ? near * magnitudes[i] : near + magnitudes[i];
    if (logs) lengths[i] *= magnitudes[i];
    measure[i] = lengths[i] * axis.weight(magnitudes[i]) * visibility.at(magnitudes[i]);
  }
}

void Nodes::add_jumps(const JumpSample& sample, bool spread_rounding) {
  const auto [sign, near, far] = axis.window;
  const SpanFinder span_of(edges);
  std::vector<double> moments(jumps.size());
  std::vector<double> stretch(edges.size() - 1);
  for (std::size_t span = 0; span < stretch.size(); ++span) stretch[span] = 2 / (edges[span + 1] - edges[span]);
  const auto add = [&](std::size_t span, double position, double weight) {
    add_legendre((position - edges[span]) * stretch[span] - 1, weight, order, moments.data() + span * order);
  };

  // Each range is two numbers in `ends`, with its count in `counts`.
  std::vector<double> ends;
  std::vector<double> counts;
  const double half_step = spread_rounding ? sample.rounding / 2 : 0;
  const auto add_range = [&](double low, double high, double weight) {
    if (high <= 0) return;
    if (2 * half_step > high - low)
      std::tie(low, high) = std::pair(std::max((low + high) / 2 - half_step, low / 2), (low + high) / 2 + half_step);
    if (high <= near || low >= far) return;
    ends.insert(ends.end(), {std::max(low, near), std::min(high, far)});
    counts.push_back(weight * (std::min(high, far) - std::max(low, near)) / (high - low));
  };

  std::vector<double> points(sample.sizes.size());
  std::size_t inside = 0;
  for (const double size : sample.sizes) {
    points[inside] = sign * size;
    inside += (half_step > 0 ? sign * size > 0 : axis.window.contains(size)) ? 1 : 0;
  }
  points.resize(inside);
  if (half_step > 0) {
    std::ranges::sort(points);
    for (auto tie = points.begin(); tie != points.end();) {
      const auto next = std::upper_bound(tie, points.end(), *tie);
      add_range(*tie, *tie, static_cast<double>(next - tie));
      tie = next;
    }
    points.clear();
  }
  for (const SizeCell& cell : sample.cells)
    add_range(std::min(sign * cell.low, sign * cell.high), std::max(sign * cell.low, sign * cell.high), cell.count);

  to_positions(axis, points);
  for (const double position : points) add(span_of(position), position, 1);
  count = static_cast<double>(points.size());

  to_positions(axis, ends);
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double low = ends[2 * i];
    const double high = ends[2 * i + 1];
    count += counts[i];
    if (high <= low) add(span_of(low), low, counts[i]);
    for (std::size_t span = span_of(low); high > low && span < stretch.size() && edges[span] < high; ++span) {
      const double from = std::max(low, edges[span]);
      const double half = (std::min(high, edges[span + 1]) - from) / 2;
      const Rule& part = rule_of(half * stretch[span] < 0.1 ? 2 : (order + 1) / 2);
      for (std::size_t k = 0; k < part.nodes.size(); ++k)
        add(span, from + half * (1 + part.nodes[k]), counts[i] * part.weights[k] * half / (high - low));
    }
  }

  const Rule& rule = rule_of(order);
  numerics::dot_products({moments.data(), stretch.size(), order}, {rule.from_moments.data(), order, order},
                         jumps.data());
  for (double& weight : jumps) weight /= sample.duration;
}

void Nodes::add_density(const std::function<double(double)>& density) {
  for (std::size_t i = 0; i < jumps.size(); ++i) jumps[i] = lengths[i] * density(axis.window.sign * magnitudes[i]);
  count = numerics::extent_of(jumps).sum;
}

std::size_t Nodes::first_node(double position) const {
  return order * (std::ranges::lower_bound(edges, position) - edges.begin());
}

}  // namespace levykit::projection
