#include "levykit/series/partition.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "series/rows.hpp"

namespace levykit {
namespace {

void extend(Series& series, const Series& part, std::size_t from, std::size_t to) {
  if (from == to) return;
  if (series.values.empty()) series.axis = part.axis;
  require(part.axis == series.axis, "one part's times are {}, and another's are {}", name_of(series.axis),
          name_of(part.axis));
  const series::Rows rows{part.view()};
  series.values.insert(series.values.end(), part.values.begin() + from, part.values.begin() + to);
  if (!part.times.empty()) series.times.insert(series.times.end(), part.times.begin() + from, part.times.begin() + to);
  for (std::size_t row = from; row < to; ++row) series.lines.push_back(rows.line(row));
}

Series rows_of(const Series& part, std::size_t from, std::size_t to) {
  Series rows{.source = part.source};
  extend(rows, part, from, to);
  return rows;
}

void require_in_order(const Series& one, const Series& next) {
  if (one.times.empty() || next.times.empty() || one.times.back() <= next.times.front()) return;
  const bool stamped = one.axis == TimeAxis::timestamps;
  const auto name = [](const Series& part) {
    return part.source.files.empty() ? "a partition" : part.source.files.front();
  };
  throw OutOfOrder(fmt::format(
      "{} ends at {}, but {}, which follows it, starts at {}; partitions must not overlap in time", name(one),
      Time{one.times.back(), stamped}.text(), name(next), Time{next.times.front(), stamped}.text()));
}

}  // namespace

void put_in_order(Series& partition) {
  if (!series::check_times(partition.view())) partition = series::sorted(partition.view());
}

Series head_of(const Series& partition) {
  return rows_of(partition, 0, std::min(partition.values.size(), Margins::enough));
}

Series tail_of(const Series& partition) {
  const std::size_t size = partition.values.size();
  return rows_of(partition, size - std::min(size, Margins::enough), size);
}

Summary summarize_between(const Series& before, const Series& partition, const Series& after,
                          const SummaryOptions& options) {
  require_in_order(before, partition);
  require_in_order(partition, after);
  // A bad value is named by the partition that owns it.
  for (const Series* part : {&before, &after})
    series::check_values({part->view(), options.series.kind}, 0, part->values.size());
  Series all{.source = partition.source};
  for (const Series* part : {&before, &partition, &after}) extend(all, *part, 0, part->values.size());
  // Rows that stand in for times count from the margin, and their numbers must too.
  if (all.axis == TimeAxis::none && !all.source.has_lines) all.lines.clear();
  return summarize(all.view(), options, {before.values.size(), after.values.size()});
}

Summary summarize_parts(const std::vector<const Series*>& parts, const SummaryOptions& options) {
  Series all;
  for (const Series* part : parts) extend(all, *part, 0, part->values.size());
  if (parts.size() == 1) all.source = parts[0]->source;
  return summarize(all.view(), options);
}

}  // namespace levykit
