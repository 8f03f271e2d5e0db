#include <algorithm>
#include <numeric>

#include "core/require.hpp"
#include "series/tally.hpp"

namespace levykit {
namespace {

/// Enough rows to know that the next segment is not the last.
constexpr std::size_t lookahead = series::segment_length * 3 / 2;

/// The held rows, sorted into `storage` if they are not in order. None may come before the end of the margin.
series::Rows held_rows(const Series& held, std::size_t margin, std::int64_t released, Kind kind, Series& storage) {
  const bool ordered = series::check_times(held.view(), released);
  const series::Rows as_given{held.view(), kind, released, margin, held.values.size()};
  if (ordered) return as_given;
  for (std::size_t row = margin; margin > 0 && row < held.times.size(); ++row) {
    if (held.times[row] >= held.times[margin - 1]) continue;
    throw OutOfOrder(
        fmt::format("{}: the time {} is earlier than rows far before it; a long stream must be in order of time",
                    held.source.place(as_given.line(row)), as_given.stamp(row).text()));
  }
  storage = series::sorted(held.view(), released);
  return {storage.view(), kind, released, margin, held.values.size()};
}

}  // namespace

Summarizer::Summarizer(const SummaryOptions& options) : options_(options) { series::check_options(options); }

void Summarizer::add(const Observations& chunk) {
  if (chunk.values.empty()) return;
  const std::int64_t rows_before = released_ + std::ssize(held_.values);
  if (rows_before == 0) held_.axis = chunk.axis;
  require(chunk.axis == held_.axis, "this chunk's times are {}, and the earlier ones' were {}", name_of(chunk.axis),
          name_of(held_.axis));
  // A bad chunk is refused before any of it is taken in, so the stream can go on without it.
  static_cast<void>(series::check_times(chunk, rows_before));
  const series::Rows rows{chunk, options_.series.kind, rows_before};
  series::check_values(rows, 0, rows.size());
  if (chunk.source != nullptr) held_.source = *chunk.source;

  for (std::size_t from = 0; from < rows.size();) {
    const std::size_t to = std::min(rows.size(), from + margin_ + lookahead - held_.values.size());
    const auto take = [&](auto& column, auto given) {
      // Once the series is long, the whole room is taken at once; doubling would overshoot it.
      if (column.size() + to - from > lookahead / 8) column.reserve(lookahead + Margins::enough);
      if (!given.empty()) column.insert(column.end(), given.begin() + from, given.begin() + to);
    };
    take(held_.values, chunk.values);
    if (!chunk.times.empty()) take(held_.times, chunk.times);
    take(held_.lines, chunk.lines);
    for (std::size_t row = from; chunk.lines.empty() && row < to; ++row) held_.lines.push_back(rows.line(row));
    from = to;
    if (held_.values.size() == margin_ + lookahead) release_segment();
  }
}

void Summarizer::release_segment() {
  Series storage;
  const series::Rows rows = held_rows(held_, margin_, released_, options_.series.kind, storage);
  const std::size_t end = margin_ + series::segment_length;
  for (Piece& piece : done_) piece.input.source = held_.source;
  series::tally_into(done_, rows.part(margin_, end, Margins::enough), options_);
  if (!storage.values.empty()) held_ = std::move(storage);
  const auto dropped = static_cast<std::ptrdiff_t>(end - Margins::enough);
  held_.values.erase(held_.values.begin(), held_.values.begin() + dropped);
  held_.lines.erase(held_.lines.begin(), held_.lines.begin() + dropped);
  if (!held_.times.empty()) held_.times.erase(held_.times.begin(), held_.times.begin() + dropped);
  released_ += dropped;
  margin_ = Margins::enough;
}

Summary Summarizer::summary() const {
  if (held_.values.empty()) return {options_};
  Series storage;
  std::vector<Piece> pieces = done_;
  for (Piece& piece : pieces) piece.input.source = held_.source;
  series::tally_into(pieces, held_rows(held_, margin_, released_, options_.series.kind, storage), options_);
  Summary summary{options_};
  summary.pieces.push_back(series::whole_of(pieces, options_));
  return summary;
}

}  // namespace levykit
