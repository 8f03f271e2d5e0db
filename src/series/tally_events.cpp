#include <algorithm>
#include <cmath>
#include <numbers>

#include "numerics/parallel.hpp"
#include "numerics/sort.hpp"
#include "series/key_counter.hpp"
#include "series/piece_work.hpp"
#include "series/tally.hpp"

namespace levykit::series {
namespace {

constexpr std::size_t task_length = 1 << 19;
constexpr std::size_t run_length = 2048;

struct Found {
  std::size_t row;
  double size;
};

/// What one pass over some of the events gives.
struct Scan {
  double sum = 0;
  SizeCells cells;  ///< Of all sizes, if they are too many to list.
  std::vector<Found> found;
};

/// Checks and sums the sizes, counts them in cells, and finds those of at least this magnitude.
std::vector<Scan> scan(const Rows& rows, double unit, double least) {
  const auto values = rows.data.values.first(rows.end);
  const std::size_t count = rows.end - rows.begin;
  std::vector<Scan> scans(numerics::chunk_count(count, task_length));
  numerics::parallel_chunks(count, task_length, [&](std::size_t task, std::size_t from, std::size_t to) {
    Scan result{.cells = {.unit = unit}};
    result.found.reserve(std::min(to - from, 2 * Piece::most_jumps / scans.size()));
    KeyCounter counter;
    std::array<std::int32_t, run_length> keys{};
    std::vector<std::uint32_t> indices;
    for (std::size_t row = rows.begin + from; row < rows.begin + to; row += run_length) {
      const auto sizes = values.subspan(row, std::min(run_length, rows.begin + to - row));
      result.sum += check_values(rows, row, row + sizes.size());
      indices.clear();
      find_at_least(sizes, std::max(least, std::numeric_limits<double>::denorm_min()), indices);
      for (const std::uint32_t index : indices) result.found.push_back({row + index, sizes[index]});
      if (count > Piece::most_jumps)
        counter.add({keys.data(), sizes.size()}, size_keys(sizes, unit, keys.data()),
                    values.subspan(row + sizes.size()));
    }
    counter.for_each([&](std::int32_t key, std::uint32_t seen) {
      result.cells.keys.push_back(key);
      result.cells.counts.push_back(seen);
    });
    // Of many equal sizes, only the earliest could stay in the list.
    if (result.found.size() > Piece::most_jumps) {
      std::ranges::stable_sort(result.found, std::greater{}, [](const Found& each) { return std::abs(each.size); });
      result.found.resize(Piece::most_jumps);
      std::ranges::sort(result.found, {}, &Found::row);
      result.found.shrink_to_fit();
    }
    scans[task] = std::move(result);
  });
  return scans;
}

/// A magnitude that somewhat more sizes than the list holds are likely to reach, going by a sample.
double likely_cut(std::span<const double> values) {
  if (values.size() <= 2 * Piece::most_jumps) return 0;
  constexpr std::size_t stride = Piece::most_jumps / 150 + 1;
  std::vector<double> sample;
  for (std::size_t i = 0; i < values.size(); i += stride)
    sample.push_back(std::isnan(values[i]) ? 0 : std::abs(values[i]));
  numerics::sort(sample);
  return sample[sample.size() - 200];
}

}  // namespace

Piece tally_events(const Rows& rows, std::optional<double> unit, double listed_from) {
  const auto values = rows.data.values.subspan(rows.begin, rows.end - rows.begin);
  if (!unit) {
    // An irrational factor keeps round sizes off the edges of cells.
    const auto first = std::ranges::find_if(values, [](double value) { return value != 0; });
    unit = first != values.end() && std::isfinite(*first) ? std::max(std::abs(*first), 1e-150) / std::numbers::e : 1;
  }
  Piece piece = empty_piece(rows);
  piece.moves.unit = *unit;
  piece.totals.steps = static_cast<double>(values.size());
  piece.calendar = {.axis = rows.data.axis, .hole = HUGE_VAL};
  const double floor = values.size() > Piece::most_jumps ? 0.99 * listed_from : 0;
  const double guess = std::max(likely_cut(values), 0.99 * floor);
  std::vector<Scan> scans = scan(rows, *unit, guess);
  SizeCells cells{.unit = *unit};
  for (const Scan& part : scans) {
    cells.add(part.cells);
    piece.totals.net_move += part.sum;
  }

  // The list takes whole cells from the top until it is full; `trim` then moves the surplus back.
  std::size_t first_listed = cells.keys.size();
  double listed = 0;
  const auto level = [&](std::size_t index) { return static_cast<std::int64_t>(cells.keys[index]) / 2; };
  const auto has_room = [&] {
    return listed < Piece::most_jumps && *unit * SizeCells::Levels::value(level(first_listed - 1)) >= floor;
  };
  while (first_listed > 0 && (has_room() || (listed > 0 && level(first_listed - 1) == level(first_listed))))
    listed += cells.counts[--first_listed];
  if (first_listed > 0)
    piece.listed_from = listed > 0 ? *unit * SizeCells::Levels::value(level(first_listed)) : listed_from;

  if (guess > piece.listed_from) scans = scan(rows, *unit, piece.listed_from);
  piece.jumps.rows.reserve(cells.keys.empty() ? values.size() : std::min<std::size_t>(listed, 2 * Piece::most_jumps));
  for (const Scan& part : scans)
    for (const auto [row, size] : part.found)
      if (std::abs(size) >= piece.listed_from) piece.jumps.rows.push_back({rows.stamp(row), size, 0, rows.line(row)});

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
