#pragma once

#include <optional>
#include <vector>

#include "levykit/core/value.hpp"
#include "levykit/series/calendar.hpp"
#include "levykit/series/jump.hpp"
#include "levykit/series/move_table.hpp"
#include "levykit/series/observations.hpp"

namespace levykit {

/// Jumps in order of time. They are saved by column, which is much smaller than by row.
struct JumpList {
  std::vector<Jump> rows;

  [[nodiscard]] Value to_value() const;
  [[nodiscard]] static JumpList from_value(const Value& value);
};

struct Hole {
  Time from;
  Time to;
  std::int64_t line = 0;

  static constexpr auto fields() {
    return std::tuple{hidden_field("from", &Hole::from), hidden_field("to", &Hole::to),
                      hidden_field("line", &Hole::line)};
  }
};

/// What was found in a piece, as far as it is counted by adding.
struct Totals {
  double steps = 0;  ///< Between rows, before any thinning.
  double net_move = 0;
  double hole_time = 0;
  double holes = 0;
  double closed_moves = 0;
  double closed_sum = 0;
  double closed_squares = 0;
  double stale_rows = 0;
  double suspects = 0;
  double center_sum = 0;       ///< Of the drift taken off each open move.
  double tick_sum = 0;         ///< Of the price grid's step at each open move.
  double patterned_moves = 0;  ///< Those scaled by a time-of-day factor.
  double spread_blocks = 0;    ///< The blocks on which `spread_sum` was measured.
  double spread_sum = 0;       ///< Of the variance of log volatility about its local estimate.

  static constexpr auto fields() {
    using T = Totals;
    return std::tuple{hidden_field("steps", &T::steps),
                      hidden_field("net_move", &T::net_move),
                      hidden_field("hole_time", &T::hole_time),
                      hidden_field("holes", &T::holes),
                      hidden_field("closed_moves", &T::closed_moves),
                      hidden_field("closed_sum", &T::closed_sum),
                      hidden_field("closed_squares", &T::closed_squares),
                      hidden_field("stale_rows", &T::stale_rows),
                      hidden_field("suspects", &T::suspects),
                      hidden_field("center_sum", &T::center_sum),
                      hidden_field("tick_sum", &T::tick_sum),
                      hidden_field("patterned_moves", &T::patterned_moves),
                      hidden_field("spread_blocks", &T::spread_blocks),
                      hidden_field("spread_sum", &T::spread_sum)};
  }
};

/// The rows of a short piece, so that it can be read again together with its neighbours. Ticks are thinned first.
struct KeptRows {
  static constexpr std::size_t most = 100'000;

  std::vector<double> values;
  std::vector<double> times;
  std::vector<std::int64_t> lines;
  std::size_t before = 0;  ///< Rows at the front that belong to the piece before.
  std::size_t after = 0;
  std::int64_t ties = 0;  ///< That were merged before these were kept.
  bool bounces = false;   ///< They were thinned for bid-ask bounce, but less than it takes to remove it.

  static constexpr auto fields() {
    using K = KeptRows;
    return std::tuple{hidden_field("values", &K::values),  hidden_field("times", &K::times),
                      hidden_field("lines", &K::lines),    hidden_field("before", &K::before),
                      hidden_field("after", &K::after),    hidden_field("ties", &K::ties),
                      hidden_field("bounces", &K::bounces)};
  }
};

/// All that the estimators need of one unbroken stretch of a series. Its size does not grow with the stretch's length.
struct Piece {
  static constexpr std::size_t most_jumps = 100'000;
  static constexpr std::size_t most_notes = 100;  ///< Of holes, and of suspects.
  static constexpr std::size_t most_trace_points = 1024;
  static constexpr int long_step = 4;

  Input input;
  Endpoint start;  ///< Where its first move begins: its first row, or the row before if that was given.
  Calendar calendar;
  double resampled = 0;  ///< The spacing that ticks were resampled to, or 0.
  Totals totals;
  MoveTable moves;
  JumpList jumps;          ///< The largest moves beyond the piece's own threshold; more data only raises that.
  double listed_from = 0;  ///< Smaller jumps are not all in the list.
  SizeCells unlisted;      ///< The large moves that are not in the list.
  SizeCells closed;        ///< Moves across closed hours.
  SizeCells long_moves;    ///< Sums of `long_step` moves that are beyond the threshold for a step that long.
  double long_threshold = 0;
  JumpList suspects;
  std::vector<Hole> holes;
  std::vector<TracePoint> trace;
  std::optional<KeptRows> rows;

  static constexpr auto fields() {
    using P = Piece;
    return std::tuple{hidden_field("input", &P::input),           hidden_field("start", &P::start),
                      hidden_field("calendar", &P::calendar),     hidden_field("resampled", &P::resampled),
                      hidden_field("totals", &P::totals),         hidden_field("moves", &P::moves),
                      hidden_field("jumps", &P::jumps),           hidden_field("listed_from", &P::listed_from),
                      hidden_field("unlisted", &P::unlisted),     hidden_field("closed", &P::closed),
                      hidden_field("long_moves", &P::long_moves), hidden_field("long_threshold", &P::long_threshold),
                      hidden_field("suspects", &P::suspects),     hidden_field("holes", &P::holes),
                      hidden_field("trace", &P::trace),           hidden_field("rows", &P::rows)};
  }
};

}  // namespace levykit
