#include "levykit/series/size_cells.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace levykit {
namespace {

using Entries = std::vector<std::pair<double, double>>;

void fill(SizeCells& cells, const Entries& sorted) {
  cells.keys.clear();
  cells.counts.clear();
  for (const auto& [key, count] : sorted) {
    if (cells.keys.empty() || cells.keys.back() != key) {
      cells.keys.push_back(key);
      cells.counts.push_back(0);
    }
    cells.counts.back() += count;
  }
}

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
  std::vector<std::uint32_t> counts(most - least + 1);
  for (const std::int64_t key : keys) ++counts[key - least];
  for (std::int64_t key = least; key <= most; ++key) {
    if (counts[key - least] == 0) continue;
    cells.keys.push_back(static_cast<double>(key));
    cells.counts.push_back(counts[key - least]);
  }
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
  if (keys.empty()) unit = other.unit;
  Entries entries;
  for (std::size_t i = 0; i < keys.size(); ++i) entries.emplace_back(keys[i], counts[i]);
  for (std::size_t i = 0; i < other.keys.size(); ++i) {
    if (other.unit == unit) {
      entries.emplace_back(other.keys[i], other.counts[i]);
      continue;
    }
    const SizeCell from = other.cell(i);
    const double near = std::min(std::abs(from.low), std::abs(from.high)) / unit;
    const double far = std::max(std::abs(from.low), std::abs(from.high)) / unit;
    for (std::int64_t level = Levels::below(near); Levels::value(level) < far; ++level) {
      const double overlap = std::min(far, Levels::value(level + 1)) - std::max(near, Levels::value(level));
      entries.emplace_back(2 * level + (from.low < 0 ? 1 : 0), from.count * overlap / (far - near));
    }
  }
  const auto others = entries.begin() + static_cast<std::ptrdiff_t>(keys.size());
  if (other.unit != unit) std::sort(others, entries.end());
  std::inplace_merge(entries.begin(), others, entries.end());
  fill(*this, entries);
}

}  // namespace levykit
