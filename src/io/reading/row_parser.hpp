#pragma once

#include "io/reading/plan.hpp"
#include "io/reading/rows.hpp"

namespace levykit::io {

/// Parses whole rows of text into `block`, holding each to the plan. `splitter` is only working space.
void parse_text(std::string_view text, const Plan& plan, RowSplitter& splitter, Block& block);

/// The same for the rows of a frame from `begin` to `end`.
void parse_frame(const Frame& frame, std::size_t begin, std::size_t end, const Plan& plan, Block& block);

/// A frame's names, and its first rows as text. The layout points into the frame.
[[nodiscard]] Layout layout_of(const Frame& frame);

/// Shows `visit` each row of a frame as text, until it returns false.
void visit_rows(const Frame& frame, const RowVisitor& visit);

}  // namespace levykit::io
