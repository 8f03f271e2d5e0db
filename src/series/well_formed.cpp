#include <algorithm>
#include <cmath>

#include "levykit/series/summary.hpp"

namespace levykit {
namespace {

bool is_count(double number) { return number >= 0 && number < 1e18; }
bool is_size(double number) { return std::abs(number) < 1e160; }
bool is_unit(double number) { return number > 0 && is_size(number); }

bool is_sound(const SizeCells& cells) {
  const auto last_key = static_cast<double>(SizeCells::key_of(-1e300, 1));
  const auto is_key = [&](double key) { return key > 1 && key <= last_key; };
  return is_unit(cells.unit) && cells.keys.size() == cells.counts.size() && std::ranges::all_of(cells.keys, is_key) &&
         std::ranges::is_sorted(cells.keys) && std::ranges::all_of(cells.counts, is_count);
}

bool is_sound(const MoveTable& moves) {
  const auto sound_class = [](const VolatilityClass& level) {
    return level.scale >= 0 && is_size(level.scale) && level.time >= 0 && std::isfinite(level.time) &&
           is_count(level.moves) && level.counts.size() == VolatilityClass{}.counts.size() &&
           std::ranges::all_of(level.counts, is_count);
  };
  return is_unit(moves.unit) && std::ranges::all_of(moves.classes, sound_class) &&
         std::ranges::is_sorted(moves.classes, {}, &VolatilityClass::scale);
}

bool is_sound(const KeptRows& rows) {
  const std::size_t size = rows.values.size();
  const auto is_line = [](std::int64_t line) { return is_count(static_cast<double>(line)); };
  return rows.times.size() == size && rows.lines.size() == size && rows.before + rows.after < size &&
         is_line(rows.ties) && std::ranges::all_of(rows.lines, is_line);
}

bool is_sound(const Piece& piece) {
  const auto sound_jump = [](const Jump& jump) {
    return is_size(jump.time.value) && is_size(jump.size) && jump.local_volatility >= 0;
  };
  const auto sound_point = [](const TracePoint& point) {
    return is_size(point.time.value) && point.local_volatility >= 0 && point.steps >= 1;
  };
  const Calendar& calendar = piece.calendar;
  bool totals = true;
  for_each_field<Totals>([&](const auto& field) { totals = totals && std::isfinite(piece.totals.*field.member); });
  return totals && is_size(piece.start.time.value) && is_size(piece.input.last.time.value) &&
         is_unit(calendar.spacing) && (calendar.quiet.empty() || calendar.quiet.size() == Calendar::slots_per_day) &&
         is_sound(piece.moves) && is_sound(piece.unlisted) && is_sound(piece.closed) && is_sound(piece.long_moves) &&
         std::ranges::all_of(piece.jumps.rows, sound_jump) && std::ranges::all_of(piece.trace, sound_point) &&
         (!piece.rows || is_sound(*piece.rows));
}

}  // namespace

bool is_well_formed(const Summary& summary) {
  return std::ranges::all_of(summary.pieces, [](const Piece& piece) { return is_sound(piece); });
}

}  // namespace levykit
