#include "levykit/series/size_tail.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/sort.hpp"

namespace levykit {

SizeTail SizeTail::of(const JumpSample& sample, int sign) {
  SizeTail tail;
  const auto on_side = [&](double size) { return sign * size > 0; };
  tail.exact.resize(std::ranges::count_if(sample.sizes, on_side));
  for (std::size_t i = 0, kept = 0; kept < tail.exact.size(); kept += on_side(sample.sizes[i++]) ? 1 : 0)
    tail.exact[kept] = sign * sample.sizes[i];
  numerics::sort(tail.exact);

  for (const SizeCell& cell : sample.cells)
    if (on_side(cell.low)) tail.edges.insert(tail.edges.end(), {sign * cell.low, sign * cell.high});
  numerics::sort(tail.edges);
  tail.edges.erase(std::unique(tail.edges.begin(), tail.edges.end()), tail.edges.end());
  tail.grouped.resize(tail.edges.size());
  for (const SizeCell& cell : sample.cells) {
    if (!on_side(cell.low)) continue;
    const auto [near, far] = std::minmax({sign * cell.low, sign * cell.high});
    for (std::size_t i = std::ranges::lower_bound(tail.edges, near) - tail.edges.begin(); tail.edges[i] < far; ++i)
      tail.grouped[i] += cell.count * (tail.edges[i + 1] - tail.edges[i]) / (far - near);
  }
  for (std::size_t i = tail.grouped.size(); i-- > 1;) tail.grouped[i - 1] += tail.grouped[i];
  return tail;
}

double SizeTail::beyond(double magnitude) const {
  const auto count = static_cast<double>(exact.end() - std::ranges::upper_bound(exact, magnitude));
  const std::size_t next = std::ranges::upper_bound(edges, magnitude) - edges.begin();
  if (next == edges.size()) return count;
  if (next == 0) return count + grouped[0];
  return count +
         std::lerp(grouped[next - 1], grouped[next], (magnitude - edges[next - 1]) / (edges[next] - edges[next - 1]));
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
