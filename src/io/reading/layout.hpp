#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/reading/row_splitter.hpp"
#include "levykit/io/table.hpp"

namespace levykit::io {

inline constexpr std::size_t most_columns = 20'000;

/// What most of a column's cells are. Compact dates and epochs count as numbers here.
enum class CellKind { missing, number, date, time_of_day, text };

[[nodiscard]] CellKind kind_of(std::string_view cell);

struct SampleColumn {
  std::string name;                  ///< Empty if the header gives none.
  std::vector<std::string> aliases;  ///< What each header row calls it.
  std::vector<std::string> cells;
  CellKind kind = CellKind::missing;
  const FrameColumn* typed = nullptr;  ///< Set for a frame's numbers and timestamps, which need no parsing.

  void settle_kind();
};

/// The shape of a table, and its first rows by column.
struct Layout {
  std::string name;  ///< What messages call the table.
  std::vector<SampleColumn> columns;
  bool has_header = false;
  Separator separator;
  bool has_quotes = false;
  std::size_t least_width = 0;  ///< Rows of fewer fields than this, or more than the columns, are faults.
  std::size_t data_offset = 0;
  std::int64_t lines_before_data = 0;
  std::string description;

  /// Its name, or "column 3".
  [[nodiscard]] std::string label(std::size_t column) const;
  /// The column that `option` asks for by name or position; anything else is refused with a list of the columns.
  [[nodiscard]] std::size_t find(const std::string& wanted, std::string_view option) const;
  [[nodiscard]] std::string list(const std::vector<std::size_t>& some) const;
  [[nodiscard]] std::string list() const;
};

/// The rows to sample from a table this wide.
[[nodiscard]] std::size_t sample_rows(std::size_t width);

/// Finds the separator, the header and the first row of data in the first bytes of a file.
[[nodiscard]] Layout layout_of(std::string_view head, bool head_is_all, const std::string& name,
                               const ReadOptions& options);

}  // namespace levykit::io
