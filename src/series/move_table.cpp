#include "levykit/series/move_table.hpp"

#include <algorithm>

namespace levykit {
namespace {

void add_share(std::vector<VolatilityClass>& classes, double scale, const VolatilityClass& from, double share) {
  auto to = std::ranges::lower_bound(classes, scale, {}, &VolatilityClass::scale);
  if (to == classes.end() || to->scale != scale) to = classes.insert(to, {.scale = scale});
  to->time += share * from.time;
  to->moves += share * from.moves;
  for (std::size_t i = 0; i < from.counts.size(); ++i) to->counts[i] += share * from.counts[i];
}

}  // namespace

void MoveTable::add(const MoveTable& other) {
  if (classes.empty()) unit = other.unit;
  for (const VolatilityClass& from : other.classes) {
    if (same_levels(unit, other.unit) || from.scale == 0) {
      add_share(classes, from.scale, from, 1);
      continue;
    }
    // The shares keep the variance as it was.
    const std::int64_t level = Levels::below(from.scale / unit);
    const double below = Levels::value(level);
    const double above = Levels::value(level + 1);
    const double scale = from.scale / unit;
    const double upper_share = (scale * scale - below * below) / (above * above - below * below);
    add_share(classes, below * unit, from, 1 - upper_share);
    if (upper_share > 0) add_share(classes, above * unit, from, upper_share);
  }
}

}  // namespace levykit
