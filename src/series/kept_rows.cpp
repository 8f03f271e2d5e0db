#include "series/kept_rows.hpp"

namespace levykit::series {

bool is_short(const Rows& rows) {
  // A year of five-minute bars. Fewer than five days in so many rows are so dense that local volatility follows the
  // day.
  constexpr std::size_t enough_rows = 20'000;
  return rows.data.axis != TimeAxis::none && rows.end - rows.begin < enough_rows;
}

KeptRows kept_rows_of(const Rows& rows) {
  KeptRows kept{.values = {rows.data.values.begin(), rows.data.values.end()},
                .times = {rows.data.times.begin(), rows.data.times.end()},
                .lines = std::vector<std::int64_t>(rows.size()),
                .before = rows.begin,
                .after = rows.size() - rows.end,
                .bounces = rows.bounces};
  for (std::size_t row = 0; row < rows.size(); ++row) kept.lines[row] = rows.line(row);
  return kept;
}

Rows view_of(const KeptRows& kept, const Input& input) {
  return {.data = {kept.values, kept.times, input.axis, kept.lines, &input.source},
          .kind = input.kind,
          .begin = kept.before,
          .end = kept.values.size() - kept.after,
          .bounces = kept.bounces};
}

void extend(KeptRows& kept, const KeptRows& later) {
  const auto join = [&](auto& column, const auto& more) {
    column.resize(column.size() - kept.after);
    column.insert(column.end(), more.begin() + static_cast<std::ptrdiff_t>(later.before), more.end());
  };
  join(kept.values, later.values);
  join(kept.times, later.times);
  join(kept.lines, later.lines);
  kept.after = later.after;
  kept.ties += later.ties;
  kept.bounces = kept.bounces || later.bounces;
}

}  // namespace levykit::series
