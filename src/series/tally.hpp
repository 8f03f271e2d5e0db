#pragma once

#include <optional>

#include "series/rows.hpp"

namespace levykit::series {

/// A long series is summarized in segments of this many rows, each with its own calendar and time-of-day factor.
/// The last one takes the remainder too, if that is under half a segment.
inline constexpr std::size_t segment_length = 1 << 20;

[[nodiscard]] std::vector<Rows> segments_of(const Rows& rows);
/// A segment, cut where its spacing changes.
[[nodiscard]] std::vector<Rows> stretches_of(const Rows& segment);

/// `unit` lays out the cells and classes; pieces with the same one join exactly. Without it, it comes from the rows.
[[nodiscard]] Piece tally_moves(const Rows& rows, const SummaryOptions& options, std::optional<double> unit);
/// Events well below `listed_from` are only counted, since the list that these will join has no room for them.
[[nodiscard]] Piece tally_events(const Rows& rows, std::optional<double> unit, double listed_from);
/// Whichever of those the kind needs, segment by segment, fused onto the end of `pieces`.
void tally_into(std::vector<Piece>& pieces, const Rows& rows, const SummaryOptions& options,
                std::optional<double> unit = {});
/// All the rows as one piece.
[[nodiscard]] Piece tally(const Rows& rows, const SummaryOptions& options, std::optional<double> unit = {});

/// Fuses pieces that follow one another. Short ones in a row are tallied again, together. What is still short at either
/// end stays apart, to be tallied with the pieces that may yet come beside it.
void fuse(std::vector<Piece>& pieces, const SummaryOptions& options, std::optional<double> unit = {});
/// The pieces as one, when no more will come.
[[nodiscard]] Piece whole_of(std::span<Piece> pieces, const SummaryOptions& options);

}  // namespace levykit::series
