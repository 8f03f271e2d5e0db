#pragma once

#include <optional>

#include "series/rows.hpp"

namespace levykit::series {

/// A long series is summarized in segments of this many rows, each with its own calendar and time-of-day factor.
/// The last one takes the remainder too, if that is under half a segment.
inline constexpr std::size_t segment_length = 1 << 20;

/// The segments of the rows, further cut where their spacing changes.
[[nodiscard]] std::vector<Rows> segments_of(const Rows& rows);

/// A piece with the rows' ends and counts, and no moves yet.
[[nodiscard]] Piece empty_piece(const Rows& rows);

/// `unit` lays out the cells and classes; pieces with the same one join exactly. Without it, it comes from the rows.
[[nodiscard]] Piece tally_moves(const Rows& rows, const SummaryOptions& options, std::optional<double> unit);
/// Events well below `listed_from` are only counted, since the list that these will join has no room for them.
[[nodiscard]] Piece tally_events(const Rows& rows, std::optional<double> unit, double listed_from);
/// Whichever of those the kind needs, segment by segment, appended to `piece`.
void tally_into(std::optional<Piece>& piece, const Rows& rows, const SummaryOptions& options);

/// Adds what `later` has counted to `piece`, which ends where `later` starts. The lists are not trimmed.
void add_counts(Piece& piece, Piece&& later);
/// Extends `piece` by the one that follows it.
void append(Piece& piece, Piece&& later, const SummaryOptions& options);
/// Cuts the lists to their limits. Large jumps that leave the list go to the unlisted cells.
void trim(Piece& piece);

/// The cell of a jump's score, without its sign; the large cell if it has no local volatility.
[[nodiscard]] int score_cell(const Jump& jump);

}  // namespace levykit::series
