#pragma once

#include "series/rows.hpp"

namespace levykit::series {

/// A piece with the rows' ends and counts, and no moves yet.
[[nodiscard]] Piece empty_piece(const Rows& rows);

/// Adds what `later` has counted to `piece`, which ends where `later` starts. The lists are not trimmed.
void add_counts(Piece& piece, Piece&& later);
/// Counts the later piece's lines on from the earlier one's, as if their files were joined.
void join_sources(Piece& piece, Piece& later);
/// Extends `piece` by the one that follows it.
void append(Piece& piece, Piece&& later, const SummaryOptions& options);
/// Cuts the lists to their limits. Large jumps that leave the list go to the unlisted cells.
void trim(Piece& piece);

/// The cell of a jump's score, without its sign; the large cell if it has no local volatility.
[[nodiscard]] int score_cell(const Jump& jump);

}  // namespace levykit::series
