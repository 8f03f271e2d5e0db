#include "series/tally.hpp"

#include <algorithm>
#include <utility>

#include "core/require.hpp"
#include "numerics/parallel.hpp"
#include "series/kept_rows.hpp"
#include "series/piece_work.hpp"
#include "series/sampling.hpp"

namespace levykit::series {
namespace {

/// Values are checked where they are used, which saves a pass over memory but may meet a later fault first.
template <class Work>
auto naming_the_first_fault(const Rows& rows, const Work& work) {
  try {
    return work();
  } catch (const InputError&) {
    check_values(rows, 0, rows.size());
    throw;
  }
}

Piece tally_segment(const Rows& segment, const SummaryOptions& options, std::optional<double> unit) {
  std::vector<Piece> parts;
  for (const Rows& stretch : stretches_of(segment)) parts.push_back(tally_moves(stretch, options, unit));
  Piece piece = whole_of(parts, options);
  if (is_short(segment)) piece.rows = kept_rows_of(segment);
  return piece;
}

/// The piece that the rows of several short ones give, with the audit of all that those had read.
Piece tally_together(std::span<Piece> run, const SummaryOptions& options, std::optional<double> unit) {
  Input& input = run.front().input;
  KeptRows& kept = *run.front().rows;
  for (Piece& later : run.subspan(1)) {
    join_sources(run.front(), later);
    extend(kept, *later.rows);
    later.rows.reset();
    input.values += later.input.values;
    input.last = later.input.last;
  }
  const Rows rows = view_of(kept, input);
  require(check_times(rows.data), "the rows of a summary are out of order; make it again with `levykit summarize`");
  Piece piece = tally(rows, options, unit);
  piece.totals.steps += static_cast<double>(input.values - piece.input.values);
  input.ties = kept.ties + piece.input.ties;
  input.excluded = piece.input.excluded;
  piece.start = run.front().start;
  if (piece.rows) piece.rows->ties += kept.ties;
  if (rows.size() <= KeptRows::most) piece.rows = std::move(kept);
  piece.input = std::move(input);
  return piece;
}

}  // namespace

std::vector<Rows> segments_of(const Rows& rows) {
  std::vector<Rows> segments;
  for (std::size_t from = rows.begin; from < rows.end;) {
    const std::size_t to = rows.end - from < segment_length * 3 / 2 ? rows.end : from + segment_length;
    segments.push_back(rows.part(std::exchange(from, to), to, Margins::enough));
  }
  return segments;
}

std::vector<Rows> stretches_of(const Rows& segment) {
  // Ticks that were thinned unevenly are about to be given one spacing.
  if (segment.bounces) return {segment};
  std::vector<std::size_t> cuts = spacing_changes(segment);
  // Rows of another spacing would mislead local volatility, so only the one at the seam is shared.
  const std::size_t margin = cuts.empty() ? Margins::enough : 1;
  cuts.push_back(segment.end);
  std::vector<Rows> stretches;
  std::size_t begin = segment.begin;
  for (const std::size_t cut : cuts) stretches.push_back(segment.part(std::exchange(begin, cut), cut, margin));
  return stretches;
}

void tally_into(std::vector<Piece>& pieces, const Rows& rows, const SummaryOptions& options,
                std::optional<double> unit) {
  const auto add = [&](Piece&& later) {
    pieces.push_back(std::move(later));
    fuse(pieces, options, unit);
  };
  if (!pieces.empty()) unit = pieces[0].moves.unit;
  if (rows.kind == Kind::events) return add(tally_events(rows, unit, pieces.empty() ? 0 : pieces[0].listed_from));

  const std::vector<Rows> segments = segments_of(rows);
  if (!unit && rows.size() >= segment_length) {
    // The opening rows give the unit, so that a stream and a whole array have the same one.
    const Rows first = stretches_of(segments[0])[0];
    const Rows opening = first.part(first.begin, std::min(first.end, first.begin + (1 << 10)), 0);
    unit = naming_the_first_fault(opening, [&] { return Sampling(opening, options).unit; });
  }
  // A few segments at a time keep every thread busy and memory bounded.
  constexpr std::size_t batch = 16;
  for (std::size_t first = 0; first < segments.size(); first += batch) {
    std::vector<Piece> parts(std::min(batch, segments.size() - first));
    numerics::parallel_for(parts.size(), [&](std::size_t i) {
      const Rows& segment = segments[first + i];
      parts[i] = naming_the_first_fault(segment, [&] { return tally_segment(segment, options, unit); });
    });
    for (Piece& part : parts) add(std::move(part));
  }
}

Piece tally(const Rows& rows, const SummaryOptions& options, std::optional<double> unit) {
  std::vector<Piece> pieces;
  tally_into(pieces, rows, options, unit);
  return whole_of(pieces, options);
}

void fuse(std::vector<Piece>& pieces, const SummaryOptions& options, std::optional<double> unit) {
  const auto is_long = [](const Piece& piece) { return !piece.rows; };
  std::vector<Piece> fused;
  for (auto run = pieces.begin(); run != pieces.end();) {
    const auto end = is_long(*run) ? run + 1 : std::find_if(run, pieces.end(), is_long);
    fused.push_back(end == run + 1 ? std::move(*run) : tally_together({run, end}, options, unit));
    run = end;
    if (!is_long(fused.back())) continue;
    const auto first_long = std::ranges::find_if(fused, is_long);
    Piece middle = whole_of({first_long, fused.end()}, options);
    fused.erase(first_long, fused.end());
    fused.push_back(std::move(middle));
  }
  pieces = std::move(fused);
}

Piece whole_of(std::span<Piece> pieces, const SummaryOptions& options) {
  Piece whole = std::move(pieces.front());
  for (Piece& later : pieces.subspan(1)) append(whole, std::move(later), options);
  return whole;
}

}  // namespace levykit::series
