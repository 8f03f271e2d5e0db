#pragma once

#include <vector>

#include "levykit/series/jump_sample.hpp"
#include "levykit/series/summary.hpp"

namespace levykit {

/// The time that a piece stands for: in years with timestamps, else in the unit of its times or of `step`.
[[nodiscard]] double duration_of(const Piece& piece, const SeriesOptions& options);

/// What a reader should know about how a piece was taken: holes, suspected faults, resampling, stale values.
[[nodiscard]] std::vector<Warning> warnings_of(const Piece& piece, const SeriesOptions& options);

/// Those of its warnings that name suspected faults.
[[nodiscard]] std::vector<Warning> suspect_warnings(const Piece& piece, bool excluded);

/// The moves in open hours.
[[nodiscard]] double open_moves(const Piece& piece);

/// A threshold, as the first cell of a `VolatilityClass` that is beyond it.
struct Threshold {
  int cell = VolatilityClass::large_cell;

  [[nodiscard]] static Threshold of(const Piece& piece, const SummaryOptions& options);
  [[nodiscard]] double deviations() const { return (cell - 0.5) / VolatilityClass::cells_per_deviation; }
  [[nodiscard]] bool flags(const Jump& jump) const;
};

[[nodiscard]] Visibility visibility_of(const MoveTable& moves, double deviations);

/// The jumps beyond a threshold. They are exact as far as the list has them all, and in cells otherwise.
[[nodiscard]] JumpSample jumps_beyond(const Piece& piece, Threshold threshold, double duration,
                                      bool list_suffices = true);

/// The moves across closed hours.
[[nodiscard]] JumpSample closed_moves(const Piece& piece);

}  // namespace levykit
