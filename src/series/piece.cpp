#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "levykit/core/convert.hpp"
#include "series/moves.hpp"
#include "series/piece_work.hpp"

namespace levykit {

Value JumpList::to_value() const {
  std::array<Value::Numbers, 5> columns;
  for (const Jump& jump : rows) {
    const std::array<double, 5> cells{jump.time.value, jump.size, jump.local_volatility, static_cast<double>(jump.line),
                                      static_cast<double>(jump.flags)};
    for (std::size_t i = 0; i < cells.size(); ++i) columns[i].push_back(cells[i]);
  }
  Value::Object members{{"timestamps", {!rows.empty() && rows[0].time.is_timestamp}}};
  auto* column = columns.data();
  for_each_field<Jump>([&](const auto& field) { members.emplace_back(field.name, Value{std::move(*column++)}); });
  return {std::move(members)};
}

JumpList JumpList::from_value(const Value& value) {
  constexpr std::string_view place = "a list of jumps";
  const bool timestamps = value.at("timestamps", place).as_flag(place);
  std::vector<Value::Numbers> columns;
  for_each_field<Jump>([&](const auto& field) { columns.push_back(value.at(field.name, place).as_numbers(place)); });
  for (const auto& column : columns)
    require(column.size() == columns[0].size(), "{} has columns of unequal length", place);
  JumpList list;
  for (std::size_t i = 0; i < columns[0].size(); ++i) {
    const auto flags = Value{columns[4][i]}.as_integer(place, 0, std::ssize(choices(Suspicion{})) - 1);
    const auto line = Value{columns[3][i]}.as_integer(place, 0, INT64_MAX);
    list.rows.push_back(
        {{columns[0][i], timestamps}, columns[1][i], columns[2][i], line, static_cast<Suspicion>(flags)});
  }
  return list;
}

namespace series {
namespace {

template <class Row>
void extend(std::vector<Row>& rows, std::vector<Row>& later) {
  if (rows.empty()) return rows.swap(later);
  rows.insert(rows.end(), later.begin(), later.end());
}

/// Keeps the largest; of equal sizes, the earliest.
void trim_jumps(Piece& piece) {
  std::vector<Jump>& jumps = piece.jumps.rows;
  std::size_t ties_kept = SIZE_MAX;
  if (jumps.size() > Piece::most_jumps) {
    // Often few are surplus, and then only the smallest need ranking.
    const std::size_t surplus = jumps.size() - Piece::most_jumps;
    std::vector<double> magnitudes;
    for (const double limit : {1.01 * piece.listed_from, HUGE_VAL}) {
      if (magnitudes.size() > surplus) break;
      magnitudes.clear();
      for (const Jump& jump : jumps)
        if (std::abs(jump.size) <= limit) magnitudes.push_back(std::abs(jump.size));
    }
    const auto first_kept = magnitudes.begin() + static_cast<std::ptrdiff_t>(surplus);
    std::ranges::nth_element(magnitudes, first_kept);
    if (*first_kept >= piece.listed_from) ties_kept = std::count(first_kept, magnitudes.end(), *first_kept);
    piece.listed_from = std::max(piece.listed_from, *first_kept);
  }
  if (piece.listed_from == 0) return;
  std::vector<double> spilled;
  std::erase_if(jumps, [&](const Jump& jump) {
    const double magnitude = std::abs(jump.size);
    if (magnitude > piece.listed_from) return false;
    if (magnitude == piece.listed_from && ties_kept > 0) return --ties_kept, false;
    if (score_cell(jump) == VolatilityClass::large_cell) spilled.push_back(jump.size);
    return true;
  });
  piece.unlisted.add(SizeCells::of(spilled, piece.moves.unit));
}

/// Merges neighbours into stretches of about equal length.
void trim_trace(std::vector<TracePoint>& trace) {
  if (trace.size() <= Piece::most_trace_points) return;
  double steps = 0;
  for (const TracePoint& point : trace) steps += point.steps;
  const double enough = 1.5 * steps / Piece::most_trace_points;
  std::vector<TracePoint> merged;
  for (const TracePoint& point : trace) {
    if (merged.empty() || merged.back().steps >= enough) {
      merged.push_back(point);
      continue;
    }
    TracePoint& last = merged.back();
    const double both = last.steps + point.steps;
    last = {point.time,
            point.value,
            std::min(last.lowest_move, point.lowest_move),
            std::max(last.highest_move, point.highest_move),
            (last.local_volatility * last.steps + point.local_volatility * point.steps) / both,
            both};
  }
  trace = std::move(merged);
}

/// The move from one piece's last row to the next one's first, where neither piece has it.
Piece seam_between(const Piece& piece, const Piece& later, const SummaryOptions& options) {
  const Endpoint& from = piece.input.last;
  const Endpoint& to = later.start;
  Piece seam;
  seam.totals.steps = piece.input.kind == Kind::increments ? 0 : 1;
  const Gap gap = piece.calendar.classify(from.time.value, to.time.value);
  if (gap == Gap::hole) {
    seam.totals.holes = 1;
    seam.totals.hole_time = to.time.value - from.time.value;
    seam.holes = {{from.time, to.time, 0}};
  }
  if (gap == Gap::hole || piece.input.kind == Kind::increments) return seam;

  const bool prices = piece.input.kind == Kind::prices;
  Jump move{to.time, prices ? std::log(to.value / from.value) : to.value - from.value};
  move.flags = prices ? suspicion_of_return(move.size) : Suspicion::none;
  if (move.flags != Suspicion::none) {
    seam.suspects.rows = {move};
    seam.totals.suspects = 1;
    seam.input.excluded = options.series.exclude ? 1 : 0;
    if (options.series.exclude) move.size = 0;
  }
  seam.totals.net_move = move.size;
  const double unit = seam.moves.unit = piece.moves.unit;
  if (gap == Gap::closed) {
    seam.closed = SizeCells::of({move.size}, unit);
    seam.totals.closed_moves = 1;
    seam.totals.closed_sum = move.size;
    seam.totals.closed_squares = move.size * move.size;
    return seam;
  }
  const double deviation = piece.trace.empty()
                               ? 0
                               : piece.trace.back().local_volatility *
                                     std::sqrt(std::max(1.0, piece.calendar.wait(from.time.value, to.time.value)));
  move.local_volatility =
      deviation > 0 ? unit * MoveTable::Levels::value(MoveTable::Levels::below(deviation / unit)) : 0;
  VolatilityClass& level =
      seam.moves.classes.emplace_back(VolatilityClass{move.local_volatility, to.time.value - from.time.value, 1});
  const int cell = move.size == 0 ? 0 : score_cell(move);
  if (cell < VolatilityClass::large_cell)
    level.counts[(move.size < 0 ? -cell : cell) + VolatilityClass::large_cell - 1] = 1;
  if (cell >= first_jump_cell(options, 1)) seam.jumps.rows = {move};
  return seam;
}

/// Renumbers a piece without times that counted its rows from 0, so that it follows `rows` others.
void shift_rows(Piece& piece, std::int64_t rows) {
  const auto shift = static_cast<double>(rows);
  for (Endpoint* end : {&piece.start, &piece.input.first, &piece.input.last}) end->time.value += shift;
  for (TracePoint& point : piece.trace) point.time.value += shift;
  for (JumpList* list : {&piece.jumps, &piece.suspects}) {
    for (Jump& jump : list->rows) {
      jump.time.value += shift;
      if (!piece.input.source.has_lines) jump.line += rows;
    }
  }
}

}  // namespace

void join_sources(Piece& piece, Piece& later) {
  Source& source = piece.input.source;
  const Source& other = later.input.source;
  if (other.files.empty() || other.files == source.files) return;
  std::int64_t lines = source.rows_used;
  for (const DroppedRows& dropped : source.dropped) lines += dropped.count;
  if (!source.lines_before.empty()) lines = std::max(lines, source.lines_before.back() + 1);
  for (const JumpList* list : {&piece.jumps, &piece.suspects})
    for (const Jump& jump : list->rows) lines = std::max(lines, jump.line);
  for (const Hole& hole : piece.holes) lines = std::max(lines, hole.line);
  for (const DroppedRows& dropped : source.dropped) lines = std::max(lines, dropped.first_line);
  if (piece.rows) lines = std::max(lines, piece.rows->lines[piece.rows->lines.size() - piece.rows->after - 1]);

  for (JumpList* list : {&later.jumps, &later.suspects})
    for (Jump& jump : list->rows) jump.line += jump.line > 0 ? lines : 0;
  for (Hole& hole : later.holes) hole.line += hole.line > 0 ? lines : 0;
  if (later.rows)
    for (std::int64_t& line : later.rows->lines) line += lines;
  for (const std::string& file : other.files) source.files.push_back(file);
  for (const std::int64_t before : other.lines_before) source.lines_before.push_back(lines + before);
  source.rows_used += other.rows_used;
  for (const DroppedRows& dropped : other.dropped) {
    const auto same = std::ranges::find(source.dropped, dropped.reason, &DroppedRows::reason);
    if (same != source.dropped.end())
      same->count += dropped.count;
    else
      source.dropped.push_back({dropped.reason, dropped.count, lines + dropped.first_line});
  }
  for (const Warning& warning : other.warnings)
    if (std::ranges::count(source.warnings, warning.code, &Warning::code) == 0) source.warnings.push_back(warning);
}

int score_cell(const Jump& jump) {
  constexpr double large = VolatilityClass::large_cell;
  if (jump.local_volatility == 0) return VolatilityClass::large_cell;
  return static_cast<int>(std::nearbyint(
      std::min(large, VolatilityClass::cells_per_deviation * std::abs(jump.size) / jump.local_volatility)));
}

Piece empty_piece(const Rows& rows) {
  Piece piece;
  piece.input = {.kind = rows.kind,
                 .axis = rows.data.axis,
                 .values = static_cast<std::int64_t>(rows.end - rows.begin),
                 .first = rows.endpoint(rows.begin),
                 .last = rows.endpoint(rows.end - 1)};
  if (rows.data.source != nullptr) piece.input.source = *rows.data.source;
  piece.start = rows.endpoint(rows.begin > 0 ? rows.begin - 1 : 0);
  return piece;
}

void add_counts(Piece& piece, Piece&& later) {
  for_each_field<Totals>([&](const auto& field) { piece.totals.*field.member += later.totals.*field.member; });
  piece.input.ties += later.input.ties;
  piece.input.excluded += later.input.excluded;
  piece.listed_from = std::max(piece.listed_from, later.listed_from);
  piece.long_threshold = std::max(piece.long_threshold, later.long_threshold);
  if (!later.moves.classes.empty()) piece.moves.add(later.moves);
  piece.unlisted.add(later.unlisted);
  piece.closed.add(later.closed);
  piece.long_moves.add(later.long_moves);
  extend(piece.jumps.rows, later.jumps.rows);
  extend(piece.suspects.rows, later.suspects.rows);
  extend(piece.holes, later.holes);
  extend(piece.trace, later.trace);
}

void append(Piece& piece, Piece&& later, const SummaryOptions& options) {
  const bool has_seam =
      later.start.time.value < later.input.first.time.value || later.start.value != later.input.first.value;
  if (piece.input.axis == TimeAxis::none) {
    const double shift = piece.input.last.time.value + 1 - later.input.first.time.value;
    if (shift != 0) shift_rows(later, static_cast<std::int64_t>(shift));
  } else if (!has_seam && piece.input.kind != Kind::events) {
    add_counts(piece, seam_between(piece, later, options));
  }
  join_sources(piece, later);
  piece.rows.reset();

  // The later calendar judges the next seam, unless its piece is too short to have one.
  std::array<double, 7> weekdays = piece.calendar.weekdays;
  for (std::size_t day = 0; day < weekdays.size(); ++day) weekdays[day] += later.calendar.weekdays[day];
  if (later.input.values > std::min<std::int64_t>(piece.input.values, 100) / 2) piece.calendar = later.calendar;
  piece.calendar.weekdays = weekdays;
  piece.resampled = std::max(piece.resampled, later.resampled);
  piece.input.values += later.input.values;
  piece.input.last = later.input.last;
  add_counts(piece, std::move(later));
  trim(piece);
}

void trim(Piece& piece) {
  trim_jumps(piece);
  trim_trace(piece.trace);
  piece.suspects.rows.resize(std::min(piece.suspects.rows.size(), Piece::most_notes));
  piece.holes.resize(std::min(piece.holes.size(), Piece::most_notes));
}

}  // namespace series
}  // namespace levykit
