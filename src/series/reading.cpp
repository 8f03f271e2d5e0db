#include "levykit/series/reading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "numerics/sort.hpp"
#include "series/moves.hpp"
#include "series/piece_work.hpp"

namespace levykit {
namespace {

/// The span of the times, less holes.
double time_spanned(const Piece& piece) {
  const Input& input = piece.input;
  const double first = piece.start.time.value;
  const double last = input.last.time.value;
  if (input.kind == Kind::events) {
    // A date stands for its whole day.
    const bool dates = input.axis == TimeAxis::timestamps && std::fmod(first, seconds_per_day) == 0 &&
                       std::fmod(last, seconds_per_day) == 0;
    return last - first + (dates ? seconds_per_day : 0);
  }
  const double lead = input.kind == Kind::increments && first == input.first.time.value ? piece.calendar.spacing : 0;
  const double start = piece.calendar.span(first, last) + (piece.calendar.quiet.empty() ? lead : 0);
  // The step before a hole, or the night, is still part of the time observed.
  return start - piece.totals.hole_time + piece.totals.holes * piece.calendar.night();
}

std::string place_of(const Piece& piece, const Time& time, std::int64_t line) {
  if (line == 0) return time.text() + ", between two pieces";
  const std::string place = piece.input.source.place(line);
  return piece.input.axis == TimeAxis::none ? place : fmt::format("{} ({})", place, time.text());
}

}  // namespace

std::vector<Warning> suspect_warnings(const Piece& piece, bool excluded) {
  std::vector<Warning> warnings;
  constexpr std::size_t most_named = 3;
  for (const Suspicion suspicion : {Suspicion::split, Suspicion::bad_tick, Suspicion::unit_slip}) {
    std::string places;
    std::size_t count = 0;
    for (const Jump& suspect : piece.suspects.rows) {
      if (suspect.flags != suspicion || ++count > most_named) continue;
      const std::string change = piece.input.kind == Kind::prices ? fmt::format("times {:.4g}", std::exp(suspect.size))
                                                                  : fmt::format("{:+.4g}", suspect.size);
      places += fmt::format("{}{}, {}", count > 1 ? "; " : "", place_of(piece, suspect.time, suspect.line), change);
    }
    if (count == 0) continue;
    if (count > most_named)
      places += fmt::format("; and {}{} more", piece.totals.suspects > Piece::most_notes ? "at least " : "",
                            count - most_named);
    const char* what = suspicion == Suspicion::split      ? "Suspected split"
                       : suspicion == Suspicion::bad_tick ? "Suspected bad tick, undone at once"
                                                          : "Suspected slip of the unit";
    warnings.push_back({name_of(suspicion),
                        fmt::format("{}: {}. {}", what, places,
                                    excluded ? "Left out, as asked." : "Kept in; `--exclude` leaves such moves out.")});
  }
  return warnings;
}

double duration_of(const Piece& piece, const SeriesOptions& options) {
  if (options.duration) return *options.duration;
  if (options.step || piece.input.axis == TimeAxis::none)
    return (piece.totals.steps - piece.totals.holes) * options.step.value_or(1);
  return time_spanned(piece) / (piece.input.axis == TimeAxis::timestamps ? seconds_per_year : 1);
}

std::vector<Warning> warnings_of(const Piece& piece, const SeriesOptions& options) {
  const Input& input = piece.input;
  std::vector<Warning> warnings = input.source.warnings;
  if (!piece.holes.empty()) {
    const Hole& hole =
        *std::ranges::max_element(piece.holes, {}, [](const Hole& each) { return each.to.value - each.from.value; });
    const std::string others =
        piece.totals.holes > 1 ? fmt::format(", and in {} shorter stretches", piece.totals.holes - 1) : "";
    warnings.push_back(
        {"hole", fmt::format("No data from {} until {}{}. A hole counts neither as time observed nor as a move.",
                             hole.from.text(), place_of(piece, hole.to, hole.line), others)});
  }
  std::ranges::move(suspect_warnings(piece, options.exclude), std::back_inserter(warnings));
  if (piece.resampled > 0 && !options.resample) {
    const char* unit = input.axis == TimeAxis::timestamps ? " s" : input.axis == TimeAxis::none ? " rows" : "";
    warnings.push_back(
        {"resampled", fmt::format("Successive moves undo each other, as bid-ask bounce makes them, so the last value "
                                  "in each {:g}{} is used. `--resample` sets that; 0 keeps every row.",
                                  piece.resampled, unit)});
  }
  if (piece.totals.stale_rows >= std::max(0.01 * piece.totals.steps, 1.0))
    warnings.push_back(
        {"stale",
         fmt::format(
             "{:.0f}% of rows repeat the last value and look stale; each move is taken over the whole wait before it.",
             100 * piece.totals.stale_rows / piece.totals.steps)});
  const bool inferred = !options.step && !options.duration;
  if (inferred && input.axis == TimeAxis::none)
    warnings.push_back(
        {"no_times", "There are no times, so the unit of time is one row. `--step` or `--duration` sets another."});
  if (inferred && !piece.calendar.quiet.empty() && input.last.time.value - input.first.time.value < seconds_per_day)
    warnings.push_back({"one_session",
                        "The data spans less than a day and is taken as one whole session; `--duration` gives the time "
                        "in years that it stands for."});
  return warnings;
}

double open_moves(const Piece& piece) {
  double moves = 0;
  for (const VolatilityClass& level : piece.moves.classes) moves += level.moves;
  return std::round(moves);
}

Threshold Threshold::of(const Piece& piece, const SummaryOptions& options) {
  return {series::first_jump_cell(options, open_moves(piece))};
}

bool Threshold::flags(const Jump& jump) const { return series::score_cell(jump) >= cell; }

Visibility visibility_of(const MoveTable& moves, double deviations) {
  Visibility visibility;
  if (moves.classes.empty() || moves.classes.back().scale == 0) return visibility;
  double time = 0;
  for (const VolatilityClass& level : moves.classes) {
    visibility.thresholds.push_back(deviations * level.scale);
    visibility.shares.push_back(time += level.time);
  }
  for (double& share : visibility.shares) share /= time;
  return visibility;
}

JumpSample jumps_beyond(const Piece& piece, Threshold threshold, double duration, bool list_suffices) {
  JumpSample sample{.duration = duration, .visibility = visibility_of(piece.moves, threshold.deviations())};
  const bool from_table = !list_suffices || piece.listed_from > 0;
  const Threshold listed = from_table ? Threshold{} : threshold;
  sample.sizes.reserve(piece.jumps.rows.size());
  for (const Jump& jump : piece.jumps.rows)
    if (jump.local_volatility == 0 || listed.flags(jump)) sample.sizes.push_back(jump.size);
  sample.cells = piece.unlisted.cells();
  for (const VolatilityClass& level : piece.moves.classes)
    for (int cell = threshold.cell; from_table && cell < VolatilityClass::large_cell; ++cell)
      for (const int side : {-cell, cell})
        if (level.count(side) > 0)
          sample.cells.push_back({level.size(side - 0.5), level.size(side + 0.5), level.count(side)});
  sample.rounding = piece.totals.tick_sum > 0 ? piece.totals.tick_sum / open_moves(piece) : rounding_of(sample.sizes);
  numerics::sort(sample.sizes);
  return sample;
}

JumpSample closed_moves(const Piece& piece) { return {.cells = piece.closed.cells()}; }

}  // namespace levykit
