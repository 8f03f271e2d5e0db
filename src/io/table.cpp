#include "levykit/io/table.hpp"

#include <sys/mman.h>

#include "io/reading/reader.hpp"

namespace levykit::io {
namespace {

Request series_request(const ReadOptions& options, const SeriesOptions& series) {
  Request request{.options = options, .kind = series.kind};
  if (options.value) request.columns = {*options.value};
  return request;
}

/// Makes room for the rest of a table at once, in huge pages: page faults would otherwise cost as much as parsing.
void reserve_the_rest(Reader& reader, double fraction) {
  if (fraction <= 0 || fraction >= 1) return;
  reader.rows.for_each_column([&]<class Item>(std::vector<Item>& column) {
    const auto size = static_cast<double>(column.size());
    const double expected = size / std::max(fraction, 1e-3);
    if (expected <= static_cast<double>(column.capacity())) return;
    column.reserve(static_cast<std::size_t>(std::max(1.1 * expected, 1.5 * size)));
#ifdef MADV_HUGEPAGE
    void* start = column.data();
    std::size_t bytes = column.capacity() * sizeof(Item);
    if (std::align(1 << 21, 1 << 21, start, bytes) != nullptr) madvise(start, bytes, MADV_HUGEPAGE);
#endif
  });
}

}  // namespace

Series read_series(const Tables& tables, const ReadOptions& options, const SeriesOptions& series) {
  Reader reader(series_request(options, series), reserve_the_rest);
  reader.read(tables);
  Rows& rows = reader.rows;
  return {std::move(rows.values[0]), std::move(rows.times), reader.axis, std::move(rows.lines),
          std::move(reader.source)};
}

Source read_chunks(const Tables& tables, const ReadOptions& options, const SeriesOptions& series,
                   const std::function<void(const Observations&)>& sink) {
  Reader reader(series_request(options, series), [&](Reader& self, double /*fraction*/) {
    sink({self.rows.values[0], self.rows.times, self.axis, self.rows.lines, &self.source});
    self.rows.clear();
  });
  reader.read(tables);
  return std::move(reader.source);
}

Source read_groups(const Tables& tables, const std::string& by, const ReadOptions& options, const SeriesOptions& series,
                   const std::function<void(const std::string&, const Observations&)>& sink) {
  Request request = series_request(options, series);
  request.by = by;
  Reader reader(std::move(request), [&](Reader& self, double /*fraction*/) {
    Rows& rows = self.rows;
    std::vector<Series> groups(self.group_keys.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      Series& group = groups[rows.groups[i]];
      group.values.push_back(rows.values[0][i]);
      if (!rows.times.empty()) group.times.push_back(rows.times[i]);
      group.lines.push_back(rows.lines[i]);
    }
    rows.clear();
    for (std::size_t k = 0; k < groups.size(); ++k)
      if (!groups[k].values.empty())
        sink(self.group_keys[k], {groups[k].values, groups[k].times, self.axis, groups[k].lines, &self.source});
  });
  reader.read(tables);
  return std::move(reader.source);
}

Columns read_columns(const Tables& tables, const std::vector<std::string>& wanted, const ReadOptions& options,
                     bool and_the_rest) {
  // Rows of examples, like events, may share a time and differ by any amount.
  Reader reader({options, Kind::events, wanted, and_the_rest || wanted.empty()}, reserve_the_rest);
  reader.read(tables);
  Rows& rows = reader.rows;
  return {std::move(reader.names), std::move(rows.values),  std::move(rows.times), reader.axis,
          std::move(rows.lines),   std::move(reader.source)};
}

}  // namespace levykit::io
