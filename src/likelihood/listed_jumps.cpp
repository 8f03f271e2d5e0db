#include "levykit/likelihood/listed_jumps.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace levykit {
namespace {

using Law = std::vector<Outcome>;

constexpr double least_chance = 1e-12;
constexpr double rounding_error = 1e-9;
/// The width of the cells that hold the smaller jumps of a long series.
constexpr double cell_width = 0.004;

/// Sorts by size, and joins sizes within this share of each other.
Law merged(Law outcomes, double tolerance) {
  std::ranges::stable_sort(outcomes, {}, &Outcome::size);
  Law law;
  for (const Outcome& outcome : outcomes) {
    if (law.empty() || outcome.size - law.back().size > tolerance * std::abs(outcome.size))
      law.push_back({outcome.size});
    law.back().chance += outcome.chance;
  }
  return law;
}

double chance_near(const Law& law, double size, double margin) {
  double chance = 0;
  for (auto near = std::ranges::lower_bound(law, size - margin, {}, &Outcome::size);
       near != law.end() && near->size <= size + margin; ++near)
    chance += near->chance;
  return chance;
}

}  // namespace

std::vector<Outcome> sum_of(const Law& first, const Law& second, int sign) {
  Law sum;
  for (const auto [size, chance] : first)
    for (const auto [other, other_chance] : second)
      if (chance * other_chance > least_chance) sum.push_back({size + sign * other, chance * other_chance});
  return merged(std::move(sum), rounding_error);
}

std::vector<Outcome> total_of(const std::vector<ListedJump>& jumps) {
  Law total{{0, 1}};
  for (const auto [magnitude, per_step] : jumps) {
    Law multiples{{0, std::exp(-per_step)}};
    for (int count = 1; count < per_step || multiples.back().chance > least_chance; ++count)
      multiples.push_back({count * magnitude, multiples.back().chance * per_step / count});
    total = sum_of(total, multiples, 1);
  }
  return total;
}

std::vector<ListedJump> listed_jumps(const SizeTail& moves, double still) {
  const double tolerance = moves.edges.empty() ? rounding_error : cell_width;
  const double steps = still + moves.total();
  Law shares;
  for (const double size : moves.exact) shares.push_back({size, 1 / steps});
  for (const auto [low, high, count] : moves.cells()) shares.push_back({std::midpoint(low, high), count / steps});
  shares = merged(std::move(shares), tolerance);
  if (shares.size() > most_listed_sizes) return {};

  // Each round of EM gives a size the mean number of its jumps in the moves seen.
  std::vector<ListedJump> jumps;
  for (const auto [size, share] : shares) jumps.push_back({size, share});
  const auto is_negligible = [&](const ListedJump& jump) { return jump.per_step * steps < 0.2; };
  double change = HUGE_VAL;
  for (int round = 0; round < 1000 && change * steps > 1e-3; ++round) {
    const Law law = total_of(jumps);
    change = 0;
    for (auto& [magnitude, per_step] : jumps) {
      double factor = 0;
      for (const auto [size, share] : shares)
        factor += share * chance_near(law, size - magnitude, tolerance * size) /
                  std::max(chance_near(law, size, tolerance * size), least_chance);
      change = std::max(change, per_step * std::abs(factor - 1));
      per_step *= factor;
    }
    std::erase_if(jumps, is_negligible);
  }
  return jumps;
}

}  // namespace levykit
