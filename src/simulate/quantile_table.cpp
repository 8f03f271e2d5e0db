#include "simulate/quantile_table.hpp"

#include <algorithm>
#include <array>

#include "numerics/parallel.hpp"

namespace levykit::simulation {
namespace {

constexpr double finest_tolerance = 1e-10;
constexpr int deepest = 120;

double tolerance_for(const Law& law) { return std::max(finest_tolerance, law.error()); }

}  // namespace

QuantileTable::QuantileTable(const Law& law) : error_(tolerance_for(law) + law.error()) {
  constexpr std::array tails{1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-4, 1e-2, 0.2};
  std::vector<Node> nodes(2 * tails.size());
  numerics::parallel_for(nodes.size(), [&](std::size_t i) {
    const double tail = std::max(tails[std::min(i, nodes.size() - 1 - i)], law.error() / 10);
    const double x = law.quantile(i < tails.size() ? tail : 1 - tail);
    nodes[i] = {x, law.cdf(x), law.density(x)};
  });
  std::vector<std::vector<Piece>> stretches(nodes.size() - 1);
  numerics::parallel_for(stretches.size(), [&](std::size_t i) { cover(law, nodes[i], nodes[i + 1], 0, stretches[i]); });

  pieces_.push_back({.c0 = nodes.front().x});
  for (const auto& stretch : stretches) pieces_.insert(pieces_.end(), stretch.begin(), stretch.end());
  pieces_.push_back({.start = nodes.back().cdf, .c0 = nodes.back().x});
  pieces_.push_back({.start = 2});
  for (std::uint32_t j = 0; guide_.size() < guide_size; guide_.push_back(j))
    while (pieces_[j + 1].start <= static_cast<double>(guide_.size()) / guide_size) ++j;
}

void QuantileTable::cover(const Law& law, const Node& left, const Node& right, int depth, std::vector<Piece>& pieces) {
  const double mass = right.cdf - left.cdf;
  const double width = right.x - left.x;
  if (mass <= 0) return;
  // Slopes up to three times the chord's keep the cubic increasing.
  const double first = std::min(mass / left.density, 3 * width);
  const double last = std::min(mass / right.density, 3 * width);
  const Piece piece{left.cdf, 1 / mass, left.x, first, 3 * width - 2 * first - last, first + last - 2 * width};
  const double tolerance = tolerance_for(law);
  // Two points are tried, because errors of opposite sign can cancel in the middle.
  const auto misses = [&](double share) {
    return std::abs(law.cdf(piece.at(left.cdf + share * mass)) - left.cdf - share * mass) > tolerance * 0.7;
  };
  const double x = piece.at(left.cdf + mass / 2);
  if (mass < tolerance || depth == deepest || !(left.x < x && x < right.x) || !(misses(0.35) || misses(0.65)))
    return pieces.push_back(piece);
  const Node middle{x, std::clamp(law.cdf(x), left.cdf, right.cdf), law.density(x)};
  cover(law, left, middle, depth + 1, pieces);
  cover(law, middle, right, depth + 1, pieces);
}

}  // namespace levykit::simulation
