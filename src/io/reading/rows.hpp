#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace levykit::io {

/// Parsed rows, by column. A vector that does not apply is empty.
struct Rows {
  std::vector<std::vector<double>> values;
  std::vector<double> times;
  std::vector<std::int64_t> lines;
  std::vector<std::int32_t> offsets;  ///< Seconds ahead of UTC, as written.
  std::vector<std::uint32_t> groups;  ///< Indices into `Block::group_keys`.

  [[nodiscard]] std::size_t size() const { return lines.size(); }

  template <class Visitor>
  void for_each_column(const Visitor& visit) {
    for (std::vector<double>& column : values) visit(column);
    visit(times);
    visit(lines);
    visit(offsets);
    visit(groups);
  }
  void clear() {
    for_each_column([](auto& column) { column.clear(); });
  }
};

enum class Drop { no_value, no_time, empty, comment, header, total, footer, unmatched, out_of_dates, out_of_session };
inline constexpr std::array drop_reasons{"with no value",
                                         "with no time",
                                         "left blank",
                                         "of comment",
                                         "repeating the header",
                                         "of totals",
                                         "of text after the data",
                                         "outside the filter",
                                         "outside the dates asked for",
                                         "outside the session"};

struct Tally {
  std::int64_t count = 0;
  std::int64_t first_line = 0;

  void add(std::int64_t line, std::int64_t rows = 1) {
    if (count == 0) first_line = line;
    count += rows;
  }
};

struct Fault {
  std::int64_t line = 0;
  std::string message;
};

/// The row at which a watched column takes a new value.
struct KeyChange {
  std::size_t watched = 0;
  std::size_t row = 0;
  std::string key;
};

/// What one block of a table gave. Its lines count from its own start.
struct Block {
  Rows rows;
  std::int64_t line_count = 0;
  std::array<Tally, drop_reasons.size()> dropped;
  Tally sentinels;             ///< Values such as -999, which often stand for none.
  std::optional<Fault> fault;  ///< Parsing stopped here.
  std::optional<Fault> stray;  ///< A row of text with no data after it: a footer, unless a later block has data.
  std::vector<KeyChange> changes;
  std::vector<std::string> group_keys;

  void drop(Drop reason, std::int64_t line) { dropped[static_cast<std::size_t>(reason)].add(line); }
};

}  // namespace levykit::io
