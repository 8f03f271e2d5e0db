#include "levykit/estimate/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "estimate/clustering.hpp"
#include "estimate/counts.hpp"
#include "estimate/density.hpp"
#include "estimate/diagnose.hpp"
#include "estimate/triplet.hpp"
#include "series/tally.hpp"

namespace levykit {
namespace {

constexpr double fewest_moves = 10;
constexpr double fewest_events = 3;

/// The facts that need no fitting.
Estimate outline(const Piece& piece, const SummaryOptions& options) {
  const Input& input = piece.input;
  const SeriesOptions& series = options.series;
  const bool events = input.kind == Kind::events;
  const std::string name = input.source.files.empty() ? "" : input.source.files.front() + ": ";
  Estimate result{.input = input,
                  .duration = duration_of(piece, series),
                  .moves = open_moves(piece),
                  .spacing = piece.calendar.spacing,
                  .rule = options.rule};
  const double have = events ? static_cast<double>(input.values) : result.moves;
  const double need = events ? fewest_events : fewest_moves;
  require(have >= need, "{}too little data: an estimate needs {} {}, and there are {}{}", name, need,
          events ? "events" : "moves", have,
          input.ties > 0 ? fmt::format(", since {} rows share their time with another", input.ties) : "");
  require(result.duration > 0, "{}every row has the same time; `--duration` gives the time observed", name);
  require(result.duration > 1e-100 && result.duration < 1e100,
          "{}the time observed is {}; use a unit that puts it between 1e-100 and 1e100", name, result.duration);

  const bool stamped = input.axis == TimeAxis::timestamps && !series.step;
  result.time_unit = stamped                                                            ? "year"
                     : input.axis == TimeAxis::none && !series.step && !series.duration ? "row"
                                                                                        : "unit";
  result.drift = piece.totals.net_move / result.duration;
  result.daily_pattern = piece.totals.patterned_moves > 0;
  result.warnings = warnings_of(piece, series);
  result.trace = piece.trace;
  result.support.moves = piece.moves;
  result.support.center = events ? 0 : piece.totals.center_sum / result.moves;
  return result;
}

std::optional<ClosedHours> closed_hours(const Estimate& result, const Piece& piece) {
  const Totals& totals = piece.totals;
  if (totals.closed_moves == 0) return std::nullopt;
  double open_squares = 0;
  for (const VolatilityClass& level : piece.moves.classes)
    for (int cell = 1; cell < VolatilityClass::large_cell; ++cell)
      open_squares += (level.count(cell) + level.count(-cell)) * std::pow(level.size(cell), 2);
  const JumpSample large = jumps_beyond(piece, {}, result.duration);
  for (const double size : large.sizes) open_squares += size * size;
  for (const SizeCell& cell : large.cells) open_squares += cell.count * cell.low * cell.high;
  return ClosedHours{totals.closed_moves, std::sqrt(totals.closed_squares / result.duration),
                     totals.closed_squares > 0 ? totals.closed_squares / (totals.closed_squares + open_squares) : 0};
}

/// Sorts the jumps, and the moves that the table does not hold, by side.
void keep_counts(Estimate& result, const Piece& piece, const JumpSample& sample) {
  JumpSample others = closed_moves(piece);
  if (!sample.visibility.thresholds.empty()) {
    JumpSample large = jumps_beyond(piece, {}, result.duration);
    others.sizes = std::move(large.sizes);
    others.cells.insert(others.cells.end(), large.cells.begin(), large.cells.end());
  }
  result.support.visibility = sample.visibility;
  result.jump_count = std::round(sample.count());
  for (const int sign : {-1, 1}) {
    SideSupport& side = result.support.sides[sign < 0 ? 0 : 1];
    side.jumps = SizeTail::of(sample, sign);
    side.other_moves = SizeTail::of(others, sign);
  }
}

/// A given window, less the sizes that never pass the threshold.
Window visible_part(Window window, const Visibility& visibility, std::vector<Warning>& warnings) {
  const double least = visibility.size_seen_for(0.01);
  if (std::ranges::none_of(window, [&](const SideWindow& side) { return side.near < least; })) return window;
  std::erase_if(window, [&](const SideWindow& side) { return side.far <= 1.001 * least; });
  for (SideWindow& side : window) side.near = std::max(side.near, least);
  warnings.push_back(
      {"window",
       fmt::format("Moves smaller than {:.3g} hardly ever pass the threshold, so the window starts there.", least)});
  return window;
}

}  // namespace

void check_options(const EstimateOptions& options) {
  check_options(options.projection);
  if (options.window) static_cast<void>(window_between((*options.window)[0], (*options.window)[1]));
  require(options.method != Method::projection || options.steps != Steps::coarse,
          "`--steps coarse` belongs to `--method likelihood`; the projection takes moves as jumps");
}

Estimate estimate(const Observations& observations, const EstimateOptions& options) {
  check_options(options);
  return estimate(summarize(observations, options.data), options);
}

Estimate estimate(Summary summary, const EstimateOptions& options) {
  check_options(options);
  std::vector<Summary> summaries;
  summaries.push_back(std::move(summary));
  summary = join(std::move(summaries));
  apply_later_options(summary, options.data);
  Piece piece = series::whole_of(summary.pieces, summary.options);
  Estimate result = outline(piece, summary.options);
  const Threshold threshold = Threshold::of(piece, summary.options);
  const JumpSample sample = jumps_beyond(piece, threshold, result.duration);
  if (!sample.visibility.thresholds.empty()) result.threshold = threshold.deviations();
  keep_counts(result, piece, sample);
  result.closed_hours = closed_hours(result, piece);
  if (result.threshold)
    std::ranges::copy_if(piece.jumps.rows, std::back_inserter(result.jumps),
                         [&](const Jump& jump) { return threshold.flags(jump); });
  else
    result.jumps = std::move(piece.jumps.rows);
  if (static_cast<double>(result.jumps.size()) < result.jump_count && piece.listed_from > 0)
    result.warnings.push_back(
        {"jump_list", fmt::format("The list of jumps has the largest {} of {}; the estimate uses them all.",
                                  result.jumps.size(), result.jump_count)});

  // The order of a plain list of events says nothing of their times.
  if (piece.input.kind != Kind::events || piece.input.axis != TimeAxis::none || summary.options.series.step) {
    const double steady = sample.visibility.size_seen_for(0.9);
    const bool enough =
        result.support.sides[0].jumps.beyond(steady) + result.support.sides[1].jumps.beyond(steady) >= 20;
    // Of jumps tied at the end of a list that is cut short, only those from some stretches are in it.
    const double least = std::max(enough ? steady : 0, piece.listed_from * (1 + 1e-9));
    result.support.clustering = estimation::measure_clustering(result, least);
    result.diagnostics.halves = estimation::compare_halves(result, least);
  }
  estimation::choose_method(result, piece, options, threshold);

  const Window around = window_around(sample, result.support.sides[0].jumps, result.support.sides[1].jumps);
  Window window = around;
  if (options.window) {
    std::vector<Warning> unused;
    const Window asked = window_between((*options.window)[0], (*options.window)[1]);
    window = visible_part(asked, sample.visibility, result.steps == Steps::fine ? result.warnings : unused);
    require(!window.empty() || result.steps == Steps::coarse,
            "`--window` has only sizes that never pass the threshold, which is at least {:.3g}; widen it, or use "
            "`--rule every`",
            sample.visibility.size_seen_for(0.01));
  }
  result.projection = project(sample, window, options.projection, result.support.clustering.shape_dispersion);
  if (result.projection.covered && (!options.window || piece.input.kind != Kind::events)) {
    result.projection.covered = false;
    result.projection.coverage =
        fmt::format("Not covered by Theorem 4.1: {}.",
                    options.window ? "moves stand in for exact jumps" : "the window was chosen from the data");
  }
  if (options.window && result.projection.count == 0 && result.jump_count > 0 && result.steps == Steps::fine)
    refuse("`--window` is empty: none of the {} jumps found is from {} to {}. Widen it, or leave it out",
           result.jump_count, (*options.window)[0], (*options.window)[1]);

  const bool given = options.window && result.steps == Steps::fine;
  estimation::fit_density(result, piece, given ? window : around, given, sample.rounding, threshold);
  result.model = estimation::whole_triplet(result, piece);
  result.rates = estimation::rate_table(result);
  result.curve = estimation::curve_table(result);
  estimation::diagnose(result, piece, threshold);
  return result;
}

}  // namespace levykit
