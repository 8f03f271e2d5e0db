#include "levykit/series/size_cells.hpp"

#include <algorithm>
#include <cmath>

namespace levykit {
namespace {

/// Counts by key, over a range that is known beforehand.
class Dense {
 public:
  Dense(std::int64_t least, std::int64_t most) : least_(least), counts_(most - least + 1) {}

  void add(std::int64_t key, double count) { counts_[key - least_] += count; }
  void write(SizeCells& cells) const {
    cells.keys.clear();
    cells.counts.clear();
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      if (counts_[i] <= 0) continue;
      cells.keys.push_back(static_cast<double>(least_ + static_cast<std::int64_t>(i)));
      cells.counts.push_back(counts_[i]);
    }
  }

 private:
  std::int64_t least_;
  std::vector<double> counts_;
};

}  // namespace

std::int64_t SizeCells::key_of(double size, double unit) {
  return 2 * Levels::below(std::abs(size) * (1 / unit)) + (size < 0 ? 1 : 0);
}

SizeCells SizeCells::of(const std::vector<double>& sizes, double unit) {
  SizeCells cells{.unit = unit};
  std::vector<std::int64_t> keys;
  for (const double size : sizes)
    if (size != 0) keys.push_back(key_of(size, unit));
  if (keys.empty()) return cells;
  const auto [least, most] = std::ranges::minmax(keys);
  Dense dense(least, most);
  for (const std::int64_t key : keys) dense.add(key, 1);
  dense.write(cells);
  return cells;
}

SizeCell SizeCells::cell(std::size_t index) const {
  const auto key = static_cast<std::int64_t>(keys[index]);
  const double near = unit * Levels::value(key / 2);
  const double far = unit * Levels::value(key / 2 + 1);
  return key % 2 == 1 ? SizeCell{-far, -near, counts[index]} : SizeCell{near, far, counts[index]};
}

std::vector<SizeCell> SizeCells::cells() const {
  std::vector<SizeCell> all(keys.size());
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = cell(i);
  return all;
}

void SizeCells::add(const SizeCells& other) {
  if (other.keys.empty()) return;
  if (keys.empty()) {
    *this = other;
    return;
  }
  const auto edge = [&](double key, int outer) {
    return Levels::value(static_cast<std::int64_t>(key) / 2 + outer) * (other.unit / unit);
  };
  Dense dense(std::min(static_cast<std::int64_t>(keys.front()), 2 * Levels::below(edge(other.keys.front(), 0))),
              std::max(static_cast<std::int64_t>(keys.back()), 2 * Levels::below(edge(other.keys.back(), 1)) + 1));
  for (std::size_t i = 0; i < keys.size(); ++i) dense.add(static_cast<std::int64_t>(keys[i]), counts[i]);
  for (std::size_t i = 0; i < other.keys.size(); ++i) {
    const auto key = static_cast<std::int64_t>(other.keys[i]);
    if (same_levels(unit, other.unit)) {
      dense.add(key + 2 * (Levels::below(other.unit) - Levels::below(unit)), other.counts[i]);
      continue;
    }
    const double near = edge(other.keys[i], 0);
    const double far = edge(other.keys[i], 1);
    for (std::int64_t level = Levels::below(near); Levels::value(level) < far; ++level) {
      const double overlap = std::min(far, Levels::value(level + 1)) - std::max(near, Levels::value(level));
      dense.add(2 * level + key % 2, other.counts[i] * overlap / (far - near));
    }
  }
  dense.write(*this);
}

}  // namespace levykit
