#pragma once

#include <string>
#include <vector>

#include "levykit/series/summary.hpp"

namespace levykit::series {

/// Observations in order of time, whose values are checked as they are used. Those from `begin` to `end` are being
/// summarized; the others are margins.
struct Rows {
  Observations data;
  Kind kind = Kind::prices;
  std::int64_t rows_before = 0;  ///< In the whole series; it stands in for missing times and lines.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool bounces = false;  ///< They are ticks that were thinned for bounce, and may still have some.

  [[nodiscard]] std::size_t size() const { return data.values.size(); }
  [[nodiscard]] bool differenced() const { return kind == Kind::prices || kind == Kind::levels; }
  /// The first row of its own at which a move ends.
  [[nodiscard]] std::size_t first_move() const { return differenced() && begin == 0 ? 1 : begin; }
  /// The move that ends at a row.
  [[nodiscard]] double move(std::size_t row) const;

  [[nodiscard]] double time(std::size_t row) const {
    return data.times.empty() ? static_cast<double>(rows_before + static_cast<std::int64_t>(row)) : data.times[row];
  }
  [[nodiscard]] std::int64_t line(std::size_t row) const {
    return data.lines.empty() ? rows_before + static_cast<std::int64_t>(row) + 1 : data.lines[row];
  }
  [[nodiscard]] Time stamp(std::size_t row) const { return {time(row), data.axis == TimeAxis::timestamps}; }
  [[nodiscard]] Endpoint endpoint(std::size_t row) const { return {stamp(row), data.values[row]}; }

  /// Rows `from` to `to` as its own, with up to `margin` others on each side.
  [[nodiscard]] Rows part(std::size_t from, std::size_t to, std::size_t margin) const;
  /// Copies the rows for which `keep` is not 0 into `storage`, and views them. The rows at which its own moves begin
  /// and end are always kept.
  [[nodiscard]] Rows select(std::vector<std::uint8_t> keep, Series& storage) const;
};

[[nodiscard]] std::string place_of(const Source* source, std::int64_t line);

void check_options(const SummaryOptions& options);
/// Refuses lengths that differ and times that are not finite. Returns whether the times are in order.
[[nodiscard]] bool check_times(const Observations& observations, std::int64_t rows_before = 0);
/// Refuses a value that is not finite, or a price that is not positive, among rows `from` to `to`. Returns their sum.
double check_values(const Rows& rows, std::size_t from, std::size_t to);

/// A copy in order of time, in which rows with one time keep the order in which they happened.
[[nodiscard]] Series sorted(const Observations& observations, std::int64_t rows_before = 0);
/// All the observations as rows, sorted into `storage` if they are not in order.
[[nodiscard]] Rows ordered_rows(const Observations& observations, Kind kind, Series& storage);

/// The rows at which the spacing of regular bars changes severalfold, as from days to minutes.
[[nodiscard]] std::vector<std::size_t> spacing_changes(const Rows& rows);

}  // namespace levykit::series
