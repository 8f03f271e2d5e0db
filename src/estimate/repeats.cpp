#include "estimate/repeats.hpp"

#include <algorithm>

namespace levykit::estimation {
namespace {

using Position = std::vector<double>::const_iterator;

constexpr std::ptrdiff_t fewest_repeats = 8;

/// Sizes that differ only by the rounding error of a subtraction are the same.
Position end_of_run(Position size, const std::vector<double>& sizes) {
  return std::upper_bound(size, sizes.end(), *size * (1 + 1e-9));
}

/// Whether a run of one size is several times as long as the runs on each side of it, which on a grid are long too.
bool stands_out(Position begin, Position end, const std::vector<double>& sizes) {
  const std::ptrdiff_t after = end == sizes.end() ? 0 : end_of_run(end, sizes) - end;
  const std::ptrdiff_t before =
      begin == sizes.begin() ? 0 : begin - std::lower_bound(sizes.begin(), begin, begin[-1] * (1 - 1e-9));
  return end - begin > fewest_repeats + 4 * std::max(before, after);
}

}  // namespace

Parted part_repeats(const SizeTail& jumps) {
  const std::vector<double>& sizes = jumps.exact;
  Parted parted{{.edges = jumps.edges, .grouped = jumps.grouped}};
  std::vector<double> distinct;
  auto copied = sizes.begin();
  for (auto size = sizes.begin(); sizes.end() - size > fewest_repeats; ++size) {
    if (size[fewest_repeats] > *size * (1 + 1e-9)) continue;
    const auto end = end_of_run(size, sizes);
    if (stands_out(size, end, sizes)) {
      parted.smooth.exact.insert(parted.smooth.exact.end(), copied, size);
      parted.repeated.exact.insert(parted.repeated.exact.end(), size, end);
      distinct.insert(distinct.end(), 2, *size);
      copied = end;
    }
    size = end - 1;
  }
  parted.smooth.exact.insert(parted.smooth.exact.end(), copied, sizes.end());

  const double step = distinct.size() >= 12 ? rounding_of(distinct) : 0;
  if (step == 0) return parted;
  JumpSample all{.sizes = std::move(parted.smooth.exact), .cells = jumps.cells()};
  for (const SizeCell& cell : parted.repeated.spread_over(step).cells()) all.cells.push_back(cell);
  return {SizeTail::of(all, 1)};
}

bool has_few_sizes(const SizeTail& jumps, std::size_t most) {
  std::size_t distinct = (jumps.edges.size() + 1) / 2;
  for (auto size = jumps.exact.begin(); size != jumps.exact.end() && distinct <= most; ++distinct)
    size = end_of_run(size, jumps.exact);
  return distinct <= most && jumps.total() >= 4.0 * static_cast<double>(distinct);
}

bool ends_abruptly(const SizeTail& jumps, double rounding) {
  // The top k sizes span a ninth of what the next 9k do at an edge, and about as much in a normal tail.
  const std::size_t k = std::min<std::size_t>(20, jumps.exact.size() / 20);
  if (k < 10) return false;
  const auto top = jumps.exact.rbegin();
  const double below = top[k] - top[10 * k];
  return below > 4 * rounding && top[0] - top[k] + rounding < 0.25 * below;
}

}  // namespace levykit::estimation
