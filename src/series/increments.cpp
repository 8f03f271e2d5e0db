#include "levykit/series/increments.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "levykit/series/reading.hpp"
#include "series/moves.hpp"
#include "series/tally.hpp"

namespace levykit {
namespace {

void add_moves(const series::Rows& segment, const SummaryOptions& options, Increments& increments) {
  const series::Sampling sampling(segment, options);
  const series::Rows& rows = sampling.rows;
  series::Moves moves(sampling, options);
  const auto add = [&](std::size_t row, double size, bool closed) {
    // Stale rows come back as zeros where there are no times, since rows are then the only clock.
    if (rows.data.axis == TimeAxis::none && sampling.resampled == 0 && row > 0)
      increments.sizes.resize(increments.sizes.size() +
                              static_cast<std::size_t>(rows.time(row) - rows.time(row - 1) - 1));
    increments.sizes.push_back(size);
    if (rows.data.axis == TimeAxis::none) return;
    increments.times.push_back(rows.time(row));
    increments.closed.push_back(closed ? 1 : 0);
  };
  for (std::size_t from = rows.first_move(); from < rows.end; from += series::Moves::run_length) {
    moves.load(from, std::min(rows.end, from + series::Moves::run_length));
    auto across = moves.breaks.begin();
    for (std::size_t i = moves.begin; i <= moves.end; ++i) {
      for (; across != moves.breaks.end() && (i == moves.end || across->row < moves.row(i)); ++across)
        if (across->gap == Gap::closed) add(across->row, across->size, true);
      if (i < moves.end) add(moves.row(i), moves.sizes[i] + sampling.center.over(moves.wait(i)), false);
    }
  }
}

}  // namespace

Increments increments_of(const Observations& observations, const SeriesOptions& options) {
  SummaryOptions summary_options{.series = options};
  series::check_options(summary_options);
  Series storage;
  const series::Rows rows = series::ordered_rows(observations, options.kind, storage);
  require(rows.size() > 0, "there are no observations");
  const Piece piece = series::tally(rows, summary_options);
  Increments increments{
      .duration = duration_of(piece, options), .input = piece.input, .warnings = warnings_of(piece, options)};
  require(increments.duration > 0, "the observations cover no time; give more of them, or `--duration`");

  const bool timed = rows.data.axis != TimeAxis::none;
  if (options.kind == Kind::events || (options.kind == Kind::increments && !timed)) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (options.kind == Kind::events && rows.data.values[row] == 0) continue;
      increments.sizes.push_back(rows.data.values[row]);
      if (timed) increments.times.push_back(rows.time(row));
    }
    return increments;
  }
  // Increments must share one step, whatever period each segment would choose.
  summary_options.series.resample = piece.resampled;
  for (const series::Rows& segment : series::segments_of(rows))
    for (const series::Rows& stretch : series::stretches_of(segment)) add_moves(stretch, summary_options, increments);
  if (std::ranges::count(increments.closed, 1) == 0) increments.closed.clear();
  return increments;
}

}  // namespace levykit
