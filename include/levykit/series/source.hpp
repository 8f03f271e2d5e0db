#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "levykit/core/fields.hpp"
#include "levykit/core/warning.hpp"

namespace levykit {

/// The rows that were left out for one reason.
struct DroppedRows {
  std::string reason;
  std::int64_t count = 0;
  std::int64_t first_line = 0;

  static constexpr auto fields() {
    return std::tuple{field("reason", &DroppedRows::reason, "Why they were left out"),
                      field("count", &DroppedRows::count, "How many"),
                      field("first_line", &DroppedRows::first_line, "The line of the first")};
  }
};

/// Where observations came from and how they were read. The reader fills it in, and results carry it unchanged.
/// Lines are counted on from one file to the next, as if the files were joined.
struct Source {
  std::vector<std::string> files;
  std::vector<std::int64_t> lines_before;
  bool has_lines = false;  ///< False for arrays and data frames, whose places are rows.
  std::string layout;
  std::string value_column;
  std::string number_format;
  std::string time_column;
  std::string time_format;
  std::int64_t rows_used = 0;
  std::vector<DroppedRows> dropped;
  std::vector<Warning> warnings;  ///< These join the result's own.

  /// Words that lead the user to one of `Observations::lines`: "line 7 of b.csv", or "row 7".
  [[nodiscard]] std::string place(std::int64_t line) const;

  static constexpr auto fields() {
    return std::tuple{field("files", &Source::files, "The files read"),
                      field("lines_before", &Source::lines_before, "For each file, the lines in the files before it"),
                      hidden_field("has_lines", &Source::has_lines),
                      field("layout", &Source::layout, "Packing, separator and header"),
                      field("value_column", &Source::value_column, "The column of values"),
                      field("number_format", &Source::number_format, "How its numbers are written"),
                      field("time_column", &Source::time_column, "The columns of times"),
                      field("time_format", &Source::time_format, "How the times are written, and on which clock"),
                      field("rows_used", &Source::rows_used, "Rows that gave an observation"),
                      field("dropped", &Source::dropped, "Rows that did not, by reason"),
                      hidden_field("warnings", &Source::warnings)};
  }
};

}  // namespace levykit
