#include "projection/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <utility>

#include "numerics/kernels.hpp"
#include "numerics/steps.hpp"
#include "projection/functions.hpp"

namespace levykit::projection {
namespace {

constexpr std::size_t highest_order = 2 * highest_degree + 1;

using Values = std::array<double, highest_order + 1>;

/// The first `count` Legendre polynomials at one point.
Values legendre_values(double u, std::size_t count) {
  Values values{1, u};
  for (std::size_t j = 2; j < count; ++j)
    values[j] = u * values[j - 1] + (1 - 1.0 / j) * (u * values[j - 1] - values[j - 2]);
  return values;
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
        Values values{};
        for (int newton = 0; newton < 6; ++newton) {
          values = legendre_values(u, n + 1);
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
    for (const double size : numerics::geometric_steps(far, std::max(near, 1e-15 * far), 1 / 1.5))
      edges.push_back(axis.position(size));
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
  const std::size_t spans = edges.size() - 1;
  std::vector<double> moments(jumps.size());
  const auto add_sums = [&](std::size_t span, std::span<const double> points, double* sums) {
    numerics::add_legendre_sums(points, edges[span], 2 / (edges[span + 1] - edges[span]), order, sums);
  };

  SizeTail tail = SizeTail::of(sample, sign);
  if (spread_rounding && sample.rounding > 0) tail = tail.spread_over(sample.rounding);
  std::vector<double> points(std::ranges::lower_bound(tail.exact, near), std::ranges::upper_bound(tail.exact, far));
  to_positions(axis, points);
  count = static_cast<double>(points.size());
  for (auto [span, begin] = std::pair(std::size_t{0}, points.begin()); span < spans; ++span) {
    const auto end = span + 1 == spans ? points.end() : std::lower_bound(begin, points.end(), edges[span + 1]);
    add_sums(span, {begin, end}, moments.data() + span * order);
    begin = end;
  }
  numerics::dot_products({moments.data(), spans, order}, {rule_of(order).from_moments.data(), order, order},
                         jumps.data());
  if (!tail.edges.empty()) add_grouped(tail);
  for (double& weight : jumps) weight /= sample.duration;
}

void Nodes::add_grouped(const SizeTail& tail) {
  // Within a span, the counts between the tail's edges are even in position. A polynomial's sum over such a stretch is
  // the change in its integral, and that of P_j is (P_j+1 - P_j-1) / (2j + 1).
  const Rule& rule = rule_of(order);
  std::vector<double> inner;
  std::vector<double> moments(order);
  std::vector<double> weights(order);
  for (std::size_t span = 0; span + 1 < edges.size(); ++span) {
    const double low = axis.magnitude(edges[span]);
    const double high = axis.magnitude(edges[span + 1]);
    inner.assign(1, low);
    inner.insert(inner.end(), std::ranges::upper_bound(tail.edges, low),
                 std::ranges::lower_bound(tail.edges, std::max(high, std::nextafter(low, HUGE_VAL))));
    inner.push_back(high);
    std::vector<double> beyond(inner.size());
    for (std::size_t i = 0; i < inner.size(); ++i) beyond[i] = tail.grouped_beyond(inner[i]);
    if (beyond.front() <= beyond.back()) continue;
    count += beyond.front() - beyond.back();
    to_positions(axis, inner);

    std::ranges::fill(moments, 0);
    moments[0] = beyond.front() - beyond.back();
    Values before{};
    double previous = 0;
    for (std::size_t i = 0; i < inner.size(); ++i) {
      const double u = 2 * (inner[i] - edges[span]) / (edges[span + 1] - edges[span]) - 1;
      const Values values = legendre_values(u, order + 1);
      const double mass = i > 0 ? beyond[i - 1] - beyond[i] : 0;
      for (std::size_t j = 1; j < order && mass > 0; ++j) {
        const double integral = (values[j + 1] - values[j - 1] - before[j + 1] + before[j - 1]) / (2.0 * j + 1);
        moments[j] += mass * (u - previous > 1e-7 ? integral / (u - previous) : values[j]);
      }
      before = values;
      previous = u;
    }
    numerics::dot_products({moments.data(), 1, order}, {rule.from_moments.data(), order, order}, weights.data());
    for (std::size_t k = 0; k < order; ++k) jumps[span * order + k] += weights[k];
  }
}

void Nodes::add_density(const std::function<double(double)>& density) {
  for (std::size_t i = 0; i < jumps.size(); ++i) jumps[i] = lengths[i] * density(axis.window.sign * magnitudes[i]);
  count = numerics::extent_of(jumps).sum;
}

std::size_t Nodes::first_node(double position) const {
  return order * (std::ranges::lower_bound(edges, position) - edges.begin());
}

}  // namespace levykit::projection
