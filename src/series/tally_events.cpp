#include <algorithm>
#include <cmath>
#include <numbers>

#include "numerics/kernels.hpp"
#include "numerics/parallel.hpp"
#include "series/key_counter.hpp"
#include "series/piece_work.hpp"

namespace levykit::series {
namespace {

constexpr std::size_t task_length = 1 << 19;
constexpr std::size_t run_length = 2048;

/// Checks the sizes, sums them and, if they are too many to list, counts them in cells.
SizeCells count_sizes(const Rows& rows, double unit, double& sum) {
  const std::size_t count = rows.end - rows.begin;
  std::vector<SizeCells> parts(numerics::chunk_count(count, task_length), {.unit = unit});
  std::vector<double> sums(parts.size());
  numerics::parallel_chunks(count, task_length, [&](std::size_t task, std::size_t from, std::size_t to) {
    KeyCounter counter;
    std::array<std::int32_t, run_length> keys{};
    double task_sum = 0;
    for (std::size_t row = rows.begin + from; row < rows.begin + to; row += run_length) {
      const auto sizes = rows.data.values.subspan(row, std::min(run_length, rows.begin + to - row));
      task_sum += check_values(rows, row, row + sizes.size());
      if (count > Piece::most_jumps) counter.add({keys.data(), sizes.size()}, size_keys(sizes, unit, keys.data()));
    }
    sums[task] = task_sum;
    counter.for_each([&](std::int32_t key, std::uint32_t seen) {
      parts[task].keys.push_back(key);
      parts[task].counts.push_back(seen);
    });
  });
  SizeCells cells{.unit = unit};
  for (const SizeCells& part : parts) cells.add(part);
  sum = numerics::extent_of(sums).sum;
  return cells;
}

/// Lists the events of at least this magnitude, in order.
std::vector<Jump> events_from(const Rows& rows, double least) {
  const std::size_t count = rows.end - rows.begin;
  std::vector<std::vector<std::uint32_t>> found(numerics::chunk_count(count, task_length));
  numerics::parallel_chunks(count, task_length, [&](std::size_t task, std::size_t from, std::size_t to) {
    find_at_least(rows.data.values.subspan(rows.begin + from, to - from), least, found[task]);
    // Of many equal sizes, only the earliest could stay in the list.
    if (found[task].size() <= Piece::most_jumps) return;
    const auto magnitude = [&](std::uint32_t index) { return std::abs(rows.data.values[rows.begin + from + index]); };
    std::ranges::stable_sort(found[task], std::greater{}, magnitude);
    found[task].resize(Piece::most_jumps);
    std::ranges::sort(found[task]);
  });
  std::size_t total = 0;
  for (const auto& indices : found) total += indices.size();
  std::vector<Jump> events;
  events.reserve(total);
  for (std::size_t task = 0; task < found.size(); ++task) {
    for (const std::uint32_t index : found[task]) {
      const std::size_t row = rows.begin + task * task_length + index;
      events.push_back({rows.stamp(row), rows.data.values[row], 0, rows.line(row)});
    }
  }
  return events;
}

}  // namespace

Piece tally_events(const Rows& rows, std::optional<double> unit) {
  const auto values = rows.data.values.subspan(rows.begin, rows.end - rows.begin);
  if (!unit) {
    // An irrational factor keeps round sizes off the edges of cells.
    const auto first = std::ranges::find_if(values, [](double value) { return value != 0; });
    unit = first != values.end() && std::isfinite(*first) ? std::abs(*first) / std::numbers::e : 1;
  }
  Piece piece = empty_piece(rows);
  piece.moves.unit = *unit;
  piece.totals.steps = static_cast<double>(values.size());
  piece.calendar = {.axis = rows.data.axis, .hole = HUGE_VAL};
  SizeCells cells = count_sizes(rows, *unit, piece.totals.net_move);

  // The list takes whole cells from the top until it is full; `trim` then moves the surplus back.
  std::size_t first_listed = cells.keys.size();
  double listed = 0;
  const auto level = [&](std::size_t index) { return static_cast<std::int64_t>(cells.keys[index]) / 2; };
  while (first_listed > 0 && (listed < Piece::most_jumps || level(first_listed - 1) == level(first_listed)))
    listed += cells.counts[--first_listed];
  if (first_listed > 0) piece.listed_from = *unit * SizeCells::Levels::value(level(first_listed));
  piece.jumps.rows = events_from(rows, std::max(piece.listed_from, std::numeric_limits<double>::denorm_min()));

  if (static_cast<double>(piece.jumps.rows.size()) != listed && !cells.keys.empty()) {
    // Ties, or a size on a cell's very edge, were left out of the list: they stay in their cells.
    for (const Jump& event : piece.jumps.rows) {
      const auto key = static_cast<double>(SizeCells::key_of(event.size, *unit));
      cells.counts[std::ranges::lower_bound(cells.keys, key) - cells.keys.begin()] -= 1;
    }
    first_listed = cells.keys.size();
    piece.listed_from = std::max(piece.listed_from, std::numeric_limits<double>::min());
  }
  for (std::size_t i = 0; i < first_listed; ++i) {
    if (cells.counts[i] == 0) continue;
    piece.unlisted.keys.push_back(cells.keys[i]);
    piece.unlisted.counts.push_back(cells.counts[i]);
  }
  piece.unlisted.unit = *unit;
  trim(piece);
  return piece;
}

}  // namespace levykit::series
