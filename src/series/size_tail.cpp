#include "levykit/series/size_tail.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/sort.hpp"

namespace levykit {

SizeTail SizeTail::of(const JumpSample& sample, int sign) {
  SizeTail tail;
  const auto on_side = [&](double size) { return sign * size > 0; };
  if (std::ranges::is_sorted(sample.sizes)) {
    if (sign > 0)
      tail.exact.assign(std::ranges::upper_bound(sample.sizes, 0.0), sample.sizes.end());
    else
      std::transform(std::make_reverse_iterator(std::ranges::lower_bound(sample.sizes, 0.0)), sample.sizes.rend(),
                     std::back_inserter(tail.exact), std::negate{});
  } else {
    for (const double size : sample.sizes)
      if (on_side(size)) tail.exact.push_back(sign * size);
    numerics::sort(tail.exact);
  }

  for (const SizeCell& cell : sample.cells)
    if (on_side(cell.low)) tail.edges.insert(tail.edges.end(), {sign * cell.low, sign * cell.high});
  numerics::sort(tail.edges);
  tail.edges.erase(std::unique(tail.edges.begin(), tail.edges.end()), tail.edges.end());
  tail.grouped.resize(tail.edges.size());
  std::size_t at = 0;
  for (const SizeCell& cell : sample.cells) {
    if (!on_side(cell.low)) continue;
    const auto [near, far] = std::minmax({sign * cell.low, sign * cell.high});
    // A cell usually starts where the last one ended.
    if (tail.edges[at] != near) at = std::ranges::lower_bound(tail.edges, near) - tail.edges.begin();
    for (; tail.edges[at] < far; ++at)
      tail.grouped[at] += cell.count * (tail.edges[at + 1] - tail.edges[at]) / (far - near);
  }
  for (std::size_t i = tail.grouped.size(); i-- > 1;) tail.grouped[i - 1] += tail.grouped[i];
  return tail;
}

std::vector<SizeCell> SizeTail::cells() const {
  std::vector<SizeCell> all;
  for (std::size_t i = 1; i < edges.size(); ++i)
    if (grouped[i - 1] > grouped[i]) all.push_back({edges[i - 1], edges[i], grouped[i - 1] - grouped[i]});
  return all;
}

SizeTail SizeTail::spread_over(double step) const {
  JumpSample spread;
  const auto add = [&](double low, double high, double count) {
    const double middle = (low + high) / 2;
    spread.cells.push_back(high - low >= step
                               ? SizeCell{low, high, count}
                               : SizeCell{std::max(middle - step / 2, low / 2), middle + step / 2, count});
  };
  for (auto tie = exact.begin(), next = tie; tie != exact.end(); tie = next) {
    next = std::upper_bound(tie, exact.end(), *tie);
    add(*tie, *tie, static_cast<double>(next - tie));
  }
  for (const auto [low, high, count] : cells()) add(low, high, count);
  return of(spread, 1);
}

double SizeTail::beyond(double magnitude) const {
  return static_cast<double>(exact.end() - std::ranges::upper_bound(exact, magnitude)) + grouped_beyond(magnitude);
}

double SizeTail::grouped_beyond(double magnitude) const {
  const std::size_t next = std::ranges::upper_bound(edges, magnitude) - edges.begin();
  if (next == edges.size()) return 0;
  if (next == 0) return grouped[0];
  return std::lerp(grouped[next - 1], grouped[next], (magnitude - edges[next - 1]) / (edges[next] - edges[next - 1]));
}

double SizeTail::magnitude_with(double count_beyond) const {
  double magnitude = HUGE_VAL;
  for (const auto* candidates : {&exact, &edges}) {
    const auto found =
        std::ranges::partition_point(*candidates, [&](double size) { return beyond(size) > count_beyond; });
    if (found != candidates->end()) magnitude = std::min(magnitude, *found);
  }
  return std::isfinite(magnitude) ? magnitude : 0;
}

}  // namespace levykit
