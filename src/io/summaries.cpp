#include "levykit/io/summaries.hpp"

#include <algorithm>
#include <filesystem>

namespace levykit::io {
namespace {

bool can_be_read_again(const Table& table) {
  const auto* path = std::get_if<std::string>(&table);
  std::error_code ignored;
  return path == nullptr || (*path != "-" && std::filesystem::is_regular_file(*path, ignored));
}

}  // namespace

Summary summarize_tables(const Tables& tables, const ReadOptions& reading, const SummaryOptions& options) {
  try {
    Summarizer summarizer(options);
    const Source source =
        read_chunks(tables, reading, options.series, [&](const Observations& chunk) { summarizer.add(chunk); });
    Summary summary = summarizer.summary();
    for (Piece& piece : summary.pieces) piece.input.source = source;
    return summary;
  } catch (const OutOfOrder&) {
    if (!std::ranges::all_of(tables, can_be_read_again)) throw;
  }
  return summarize(read_series(tables, reading, options.series).view(), options);
}

}  // namespace levykit::io
