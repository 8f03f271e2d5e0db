#include "levykit/io/summaries.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "core/require.hpp"
#include "levykit/io/summary_file.hpp"
#include "numerics/parallel.hpp"

namespace levykit::io {
namespace {

bool can_be_read_again(const Table& table) {
  const auto* path = std::get_if<std::string>(&table);
  std::error_code ignored;
  return path == nullptr || (*path != "-" && std::filesystem::is_regular_file(*path, ignored));
}

bool is_summary(const Table& table) {
  return std::holds_alternative<std::string>(table) && is_summary_file(std::get<std::string>(table));
}

Summary merge_saved(const Tables& tables, const ReadOptions& reading, const SummaryOptions& options) {
  require(std::ranges::all_of(tables, is_summary),
          "some of the files are summaries and some are data; `levykit summarize` makes summaries of the rest");
  require(reading == ReadOptions{},
          "options for reading, such as `--value` and `--from`, cannot apply to a summary; give them to `levykit "
          "summarize`");
  std::vector<Summary> summaries(tables.size());
  numerics::parallel_for(tables.size(),
                         [&](std::size_t i) { summaries[i] = load_summary(std::get<std::string>(tables[i])); });
  Summary merged = merge(std::move(summaries));
  apply_later_options(merged, options);
  return merged;
}

Summary finish(const Summarizer& summarizer, const Source& source) {
  Summary summary = summarizer.summary();
  for (Piece& piece : summary.pieces) piece.input.source = source;
  return summary;
}

}  // namespace

Summary summarize_tables(const Tables& tables, const ReadOptions& reading, const SummaryOptions& options) {
  if (std::ranges::any_of(tables, is_summary)) return merge_saved(tables, reading, options);
  try {
    Summarizer summarizer(options);
    const Source source =
        read_chunks(tables, reading, options.series, [&](const Observations& chunk) { summarizer.add(chunk); });
    return finish(summarizer, source);
  } catch (const OutOfOrder&) {
    if (!std::ranges::all_of(tables, can_be_read_again)) throw;
  }
  return summarize(read_series(tables, reading, options.series).view(), options);
}

GroupEstimates estimate_groups(const Tables& tables, const std::string& by, const ReadOptions& reading,
                               const EstimateOptions& options) {
  check_options(options);
  require(std::ranges::none_of(tables, is_summary), "`--by` needs a table of data; a summary is of one series");
  struct Group {
    Summarizer summarizer;
    std::string error;
  };
  const Summarizer fresh(options.data);
  std::map<std::string, Group> groups;
  const Source source =
      read_groups(tables, by, reading, options.data.series, [&](const std::string& key, const Observations& chunk) {
        Group& group = groups.try_emplace(key, Group{fresh}).first->second;
        try {
          if (group.error.empty()) group.summarizer.add(chunk);
        } catch (const InputError& error) {
          group = {fresh, error.what()};
        }
      });
  std::vector<std::string> keys;
  for (const auto& [key, group] : groups) keys.push_back(key);
  const auto summary_of = [&](std::size_t i) {
    Group& group = groups.at(keys[i]);
    if (!group.error.empty()) throw InputError(group.error);
    return finish(std::exchange(group.summarizer, fresh), source);
  };
  return estimate_each(keys, summary_of, options);
}

}  // namespace levykit::io
