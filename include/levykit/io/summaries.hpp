#pragma once

#include <string>

#include "levykit/estimate/groups.hpp"
#include "levykit/io/table.hpp"
#include "levykit/series/summary.hpp"

namespace levykit::io {

/// The summary of the series in some tables. Input in order of time is streamed in bounded memory; other input is read
/// again into memory and sorted. If the paths are saved summaries, they are merged instead.
[[nodiscard]] Summary summarize_tables(const Tables& tables, const ReadOptions& reading = {},
                                       const SummaryOptions& options = {});

/// One estimate for each series of a long table, which column `by` tells apart. A group that fails has its message.
[[nodiscard]] GroupEstimates estimate_groups(const Tables& tables, const std::string& by,
                                             const ReadOptions& reading = {}, const EstimateOptions& options = {});

}  // namespace levykit::io
