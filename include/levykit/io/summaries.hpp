#pragma once

#include <string>

#include "levykit/io/table.hpp"
#include "levykit/series/summary.hpp"

namespace levykit::io {

/// The summary of the series in some tables. Input in order of time is streamed in bounded memory; other input is read
/// again into memory and sorted. If the paths are saved summaries, they are merged instead.
[[nodiscard]] Summary summarize_tables(const Tables& tables, const ReadOptions& reading = {},
                                       const SummaryOptions& options = {});

}  // namespace levykit::io
