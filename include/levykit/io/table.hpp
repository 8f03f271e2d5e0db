#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "levykit/series/observations.hpp"

namespace levykit::io {

/// What settles a table that is ambiguous, and which of its rows to keep. All else is read off the table.
struct ReadOptions {
  std::optional<std::string> value;
  std::vector<std::string> time;
  std::optional<std::string> time_format;
  std::optional<std::string> timezone;
  std::optional<std::string> separator;
  std::optional<std::string> decimal;
  std::optional<std::string> encoding;
  std::vector<std::string> missing;
  std::vector<std::string> where;
  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> session;

  bool operator==(const ReadOptions&) const = default;

  static constexpr auto fields() {
    using R = ReadOptions;
    return std::tuple{
        field("value", &R::value, "The column of values, by name or by position from 1"),
        field("time", &R::time, "The column of times, or several (date,time or year,month,day), or none"),
        field("time_format", &R::time_format,
              "day-first, month-first, year-first, an epoch unit (s, ms, us, ns), excel, number, or a pattern such as "
              "%d/%m/%Y"),
        field("timezone", &R::timezone, "The zone of times that name none, such as Europe/London"),
        field("separator", &R::separator, "The character between fields, or tab, or space"),
        field("decimal", &R::decimal, "The decimal mark: point or comma"),
        field("encoding", &R::encoding, "The file's encoding if it is not UTF-8, such as utf-16 or windows-1252"),
        field("missing", &R::missing, "Further marks of a missing value, such as -999"),
        field("where", &R::where, "Keep the rows that match: symbol=ABC, or flag!=X"),
        field("from", &R::from, "Keep the rows from this date or time on"),
        field("to", &R::to, "Keep the rows up to and including this date or time"),
        field("session", &R::session, "Keep these hours of each day: 09:30-16:00, with a zone after it if needed")};
  }
};

/// A column of a table that is already in memory.
struct FrameColumn {
  enum class Type { numbers, timestamps, labels };

  std::string name;
  Type type = Type::numbers;
  std::span<const double> cells;  ///< Numbers, seconds since 1970, or indices into `labels`. NaN is a missing cell.
  std::vector<std::string> labels;
  std::string zone;  ///< If timestamps are in UTC, the zone that they belong to.
};

/// A table that is already in memory, such as a data frame. It is read by the same rules as a file.
struct Frame {
  std::string name;  ///< The file that it came from, if any.
  std::vector<FrameColumn> columns;
};

/// A path ("-" is standard input), or a frame.
using Table = std::variant<std::string, Frame>;

/// The tables that together hold one series.
struct Tables : std::vector<Table> {
  using std::vector<Table>::vector;
  Tables(const std::vector<std::string>& paths) : std::vector<Table>(paths.begin(), paths.end()) {}
};

/// Reads a series, in the order of the files. Timestamps are in UTC where an offset or zone is known, else as written.
[[nodiscard]] Series read_series(const Tables& tables, const ReadOptions& options = {},
                                 const SeriesOptions& series = {});

/// Hands the same rows to `sink` in chunks, on the calling thread and in bounded memory. No chunk is empty, and the
/// chunks do not depend on the number of threads. Their `source` is the audit so far; the whole audit is returned.
Source read_chunks(const Tables& tables, const ReadOptions& options, const SeriesOptions& series,
                   const std::function<void(const Observations&)>& sink);

/// The same for a table of several series, which column `by` tells apart. Each key's rows come in file order.
Source read_groups(const Tables& tables, const std::string& by, const ReadOptions& options, const SeriesOptions& series,
                   const std::function<void(const std::string& key, const Observations&)>& sink);

/// Several columns of numbers, aligned by row, in file order.
struct Columns {
  std::vector<std::string> names;
  std::vector<std::vector<double>> values;  ///< One vector per name.
  std::vector<double> times;                ///< Empty if `axis` is none.
  TimeAxis axis = TimeAxis::none;
  std::vector<std::int64_t> lines;
  Source source;
};

/// Reads the columns `wanted`, by name or position. If there are none, or `and_the_rest` is set, every other column of
/// numbers that is not the time follows. A row that lacks any of them is dropped and audited.
[[nodiscard]] Columns read_columns(const Tables& tables, const std::vector<std::string>& wanted,
                                   const ReadOptions& options = {}, bool and_the_rest = false);

}  // namespace levykit::io
