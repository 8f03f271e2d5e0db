#include "likelihood/step_groups.hpp"

#include <algorithm>
#include <cmath>

#include "levykit/series/reading.hpp"
#include "numerics/order.hpp"

namespace levykit::likelihood {
namespace {

constexpr int large = VolatilityClass::large_cell;

/// True if moves are larger where the moves around them are: what constant volatility cannot give.
bool level_moves(const MoveTable& table) {
  numerics::Regression magnitudes;
  const double clip = 3 * table.classes[table.classes.size() / 2].scale;
  for (const VolatilityClass& level : table.classes) {
    for (int cell = 0; cell <= large && level.scale > 0; ++cell) {
      const double count = cell == large ? 0 : cell == 0 ? level.count(0) : level.count(cell) + level.count(-cell);
      const double magnitude = std::min(level.size(cell) / clip, 1.0);
      magnitudes.add(std::log(level.scale / clip), magnitude, count);
    }
  }
  // Each move is in its neighbours' estimates as they are in its own, which doubles the variance of the correlation.
  return magnitudes.correlation() * std::sqrt(magnitudes.weight() / 2) > 3;
}

/// For each class, its group. Groups span a ratio of scales, and more until they have enough steps.
std::vector<std::size_t> group_classes(const MoveTable& table, double steps) {
  const double span = std::log(table.classes.back().scale / std::ranges::find_if(table.classes, [](const auto& level) {
                                                              return level.scale > 0;
                                                            })->scale);
  const double ratio = std::max(1.35, std::exp(std::min(span, 6.0) / 12));
  const double enough = std::max(60.0, steps / 200);
  std::vector<std::size_t> groups;
  double first_scale = 0;
  double count = 0;
  double left = steps;
  for (const VolatilityClass& level : table.classes) {
    const bool next = level.scale > ratio * first_scale && count >= enough && left >= enough;
    groups.push_back(groups.empty() ? 0 : groups.back() + (next ? 1 : 0));
    if (next) count = 0;
    // The sparse classes at the bottom do not count towards the first group's span.
    if (count < enough / 2) first_scale = level.scale;
    count += level.moves;
    left -= level.moves;
  }
  return groups;
}

/// Bins are fine enough for the diffusion near 0, and widen with the size.
std::vector<int> bin_edges(double scale, double spacing, int reach) {
  const double finest = std::max(0.5 * std::max(scale, 0.7), spacing);
  std::vector<int> outward{1 + static_cast<int>(finest / 2 / spacing)};
  while (outward.back() <= reach)
    outward.push_back(outward.back() +
                      static_cast<int>(std::lround(std::max(finest / spacing * 0.7, 0.08 * outward.back()) + 0.5)));
  outward.back() = reach + 1;
  std::vector<int> edges;
  for (auto edge = outward.rbegin(); edge != outward.rend(); ++edge) edges.push_back(1 - *edge);
  edges.insert(edges.end(), outward.begin(), outward.end());
  return edges;
}

/// Shares a count that is spread from `low` to `high` among the cells between some edges.
template <class Edge, class Position>
void spread_over(const std::vector<Edge>& edges, const Position& position, double low, double high, double count,
                 std::vector<double>& counts) {
  const std::size_t next = std::ranges::upper_bound(edges, low, {}, position) - edges.begin();
  for (std::size_t i = next > 0 ? next - 1 : 0; i + 1 < edges.size() && position(edges[i]) <= high; ++i) {
    const double overlap = std::min(high, position(edges[i + 1])) - std::max(low, position(edges[i]));
    if (overlap >= 0) counts[i] += high > low ? count * overlap / (high - low) : count;
  }
}

}  // namespace

StepGroups::StepGroups(const Piece& piece) {
  const MoveTable& table = piece.moves;
  double time = 0;
  for (const VolatilityClass& level : table.classes) steps += level.moves, time += level.time;
  double passed = 0;
  for (const VolatilityClass& level : table.classes)
    if (passed < steps / 2 || unit == 0) unit = level.scale, passed += level.moves;

  // Magnitudes within a block of 8 give 28 products, each with a relative variance of about a third.
  spread_error = 0.65 / std::sqrt(28 * std::max(piece.totals.spread_blocks, 1.0));
  spread = piece.totals.spread_sum / std::max(piece.totals.spread_blocks, 1.0);
  const bool moving = spread > 3 * spread_error || level_moves(table);
  spread = moving ? std::clamp(spread, 0.0, 0.5) : 0;
  if (!moving) spread_error = 0;

  const std::vector<std::size_t> group_of =
      moving ? group_classes(table, steps) : std::vector<std::size_t>(table.classes.size());
  groups.resize(group_of.back() + 1, {.length = 0});
  std::vector<numerics::Regression> logs(groups.size());

  for (std::size_t i = 0; i < table.classes.size(); ++i) {
    const VolatilityClass& level = table.classes[i];
    groups[group_of[i]].steps += level.moves;
    groups[group_of[i]].length += level.time;
    logs[group_of[i]].add(std::log(std::max(level.scale / unit, 1e-3)), 0, level.moves);
    for (int cell = 1; cell < large; ++cell)
      if (level.count(cell) + level.count(-cell) > 0) largest = std::max(largest, level.size(cell));
  }
  for (const Jump& jump : piece.jumps.rows) largest = std::max(largest, std::abs(jump.size));
  largest /= unit;
  for (std::size_t g = 0; g < groups.size(); ++g) {
    groups[g].length *= steps / (time * groups[g].steps);
    groups[g].scale = std::exp(logs[g].mean_x());
    groups[g].spread = moving ? std::min(logs[g].x_squares() / logs[g].weight(), 0.3) : 0;
  }

  // An outlier does not stretch the lattice: it falls among the far cells.
  const double reach = std::max(std::min(1.3 * largest, 20.0), 7 * groups.back().scale);
  constexpr double circle = 2.7;
  points = 256;
  while (points < 2048 && circle * reach / points > std::min(0.12, std::max(groups.front().scale / 3, 0.06)))
    points *= 2;
  spacing = circle * reach / points;
  first_jump = static_cast<int>(std::lround(0.5 / spacing + 0.5));
  last_jump = static_cast<int>(0.44 * points);
  const int last_bin = static_cast<int>(reach / spacing);
  for (StepGroup& group : groups) {
    group.edges = bin_edges(group.scale, spacing, last_bin);
    group.counts.resize(group.edges.size() - 1);
  }
  far_edges = {(last_bin + 0.5) * spacing};
  const double farthest = std::max(2 * largest, 1.5 * reach);
  const double ratio = std::max(1.08, std::pow(farthest / reach, 1 / 48.0));
  while (far_edges.back() < farthest) far_edges.push_back(far_edges.back() * ratio);
  far_counts.fill(std::vector<double>(far_edges.size() - 1));

  const auto add = [&](StepGroup& group, double low, double high, double count) {
    low /= unit;
    high /= unit;
    spread_over(group.edges, [&](int edge) { return (edge - 0.5) * spacing; }, low, high, count, group.counts);
    if (high > far_edges[0]) spread_over(far_edges, std::identity{}, low, high, count, far_counts[1]);
    if (-low > far_edges[0]) spread_over(far_edges, std::identity{}, -high, -low, count, far_counts[0]);
    if (std::abs(low + high) > 6) tail_count += count;
  };
  for (std::size_t i = 0; i < table.classes.size(); ++i) {
    const VolatilityClass& level = table.classes[i];
    for (int cell = 1 - large; cell < large; ++cell)
      if (level.count(cell) > 0)
        add(groups[group_of[i]], level.size(cell - 0.5), level.size(cell + 0.5), level.count(cell));
  }
  for (const Jump& jump : piece.jumps.rows) {
    if (!Threshold{}.flags(jump)) continue;
    const std::size_t level =
        std::ranges::lower_bound(table.classes, jump.local_volatility * (1 - 1e-9), {}, &VolatilityClass::scale) -
        table.classes.begin();
    add(groups[group_of[std::min(level, group_of.size() - 1)]], jump.size, jump.size, 1);
  }
  for (std::size_t i = 0; i < piece.unlisted.keys.size(); ++i) {
    // Such a move is known only to be 8 deviations or more, so it is shared among the groups where that could be so.
    const SizeCell cell = piece.unlisted.cell(i);
    const auto could = [&](const StepGroup& group) {
      return &group == groups.data() || 8 * group.scale * unit < std::abs(cell.low);
    };
    double eligible = 0;
    for (const StepGroup& group : groups) eligible += could(group) ? group.steps : 0;
    for (StepGroup& group : groups)
      if (could(group)) add(group, cell.low, cell.high, cell.count * group.steps / eligible);
  }
}

}  // namespace levykit::likelihood
