#include "series/rows.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "numerics/kernels.hpp"
#include "numerics/order.hpp"
#include "numerics/parallel.hpp"

namespace levykit::series {
namespace {

/// Squares and sums of values up to this size stay finite.
constexpr double largest_value = 1e150;
/// The years 1 to 9999.
constexpr double earliest_stamp = -62'135'596'800;
constexpr double latest_stamp = 253'402'300'799;

void check_positive(const std::optional<double>& option, const char* flag) {
  if (option)
    require(*option > 0 && std::isfinite(*option), "`{}` is {}; it must be positive and finite", flag, *option);
}

/// The gap that most of a run of rows have, or 0 if they have none in common.
double common_gap(std::span<const double> times) {
  std::vector<double> gaps(times.size());
  std::adjacent_difference(times.begin(), times.end(), gaps.begin());
  gaps.erase(gaps.begin());
  const double usual = numerics::median(gaps);
  const auto alike = std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap - usual) < 0.11 * usual; });
  return 10 * static_cast<std::size_t>(alike) >= 7 * gaps.size() ? usual : 0;
}

}  // namespace

double Rows::move(std::size_t row) const {
  const auto values = data.values;
  if (!differenced()) return values[row];
  return kind == Kind::prices ? std::log(values[row] / values[row - 1]) : values[row] - values[row - 1];
}

Rows Rows::part(std::size_t from, std::size_t to, std::size_t margin) const {
  const std::size_t first = from - std::min(from, margin);
  const std::size_t count = std::min(size(), to + margin) - first;
  const auto cut = [&](auto column) { return column.empty() ? column : column.subspan(first, count); };
  return {{cut(data.values), cut(data.times), data.axis, cut(data.lines), data.source},
          kind,
          rows_before + static_cast<std::int64_t>(first),
          from - first,
          to - first,
          bounces};
}

Rows Rows::select(std::vector<std::uint8_t> keep, Series& storage) const {
  check_values(*this, 0, size());
  keep[differenced() ? first_move() - 1 : begin] = keep[end - 1] = 1;
  const auto kept_before = [&](std::size_t row) {
    return row - static_cast<std::size_t>(std::count(keep.begin(), keep.begin() + row, 0));
  };
  const std::size_t count = kept_before(size());
  Series kept{std::vector<double>(count), std::vector<double>(count), data.axis, std::vector<std::int64_t>(count)};
  for (std::size_t row = 0, at = 0; at < count; at += keep[row++] != 0 ? 1 : 0) {
    kept.values[at] = data.values[row];
    kept.times[at] = time(row);
    kept.lines[at] = line(row);
  }
  storage = std::move(kept);
  return {{storage.values, storage.times, data.axis, storage.lines, data.source},
          kind,
          0,
          kept_before(begin),
          kept_before(end),
          bounces};
}

std::string place_of(const Source* source, std::int64_t line) {
  return source != nullptr ? source->place(line) : Source{}.place(line);
}

void check_options(const SummaryOptions& options) {
  const SeriesOptions& series = options.series;
  check_positive(series.step, "--step");
  check_positive(series.duration, "--duration");
  check_positive(options.threshold, "--threshold");
  require(!series.step || !series.duration, "`--step` and `--duration` both set the time observed; give one of them");
  if (series.resample && *series.resample != 0) {
    check_positive(series.resample, "--resample");
    require(series.kind == Kind::prices || series.kind == Kind::levels, "`--resample` is for prices and levels, not {}",
            name_of(series.kind));
  }
  if (!options.threshold) return;
  require(series.kind != Kind::events && options.rule != Rule::every,
          "`--threshold` has no use where every value is a jump; `--window` limits the sizes");
  require(options.rule == Rule::single || (*options.threshold >= 2 && *options.threshold <= 7.9),
          "`--threshold` is {}; it must be from 2 to 7.9 standard deviations. For a size, add `--rule single`",
          *options.threshold);
}

bool check_times(const Observations& observations, std::int64_t rows_before) {
  const auto [values, times, axis, lines, source] = observations;
  require(times.size() == (axis == TimeAxis::none ? 0 : values.size()),
          "there are {} values and {} times; each value needs one time", values.size(), times.size());
  require(lines.empty() || lines.size() == values.size(), "there are {} values and {} lines", values.size(),
          lines.size());
  const double least = axis == TimeAxis::timestamps ? earliest_stamp : -largest_value;
  const double most = axis == TimeAxis::timestamps ? latest_stamp : largest_value;
  std::atomic<bool> ordered = true;
  numerics::parallel_chunks(times.size(), 1 << 17, [&, times = times](std::size_t, std::size_t begin, std::size_t end) {
    const auto extent = numerics::extent_of(times.subspan(begin, end - begin));
    if (!std::isfinite(extent.sum) || extent.least < least || extent.most > most) {
      const Rows rows{observations, {}, rows_before};
      for (std::size_t i = begin; i < end; ++i)
        require(times[i] >= least && times[i] <= most,
                "{}: the time is missing or out of range ({}); correct or drop that row",
                place_of(observations.source, rows.line(i)), times[i]);
    }
    if (!std::is_sorted(times.begin() + (begin > 0 ? begin - 1 : 0), times.begin() + end)) ordered = false;
  });
  return ordered;
}

double check_values(const Rows& rows, std::size_t from, std::size_t to) {
  const double least = rows.kind == Kind::prices ? 1 / largest_value : -largest_value;
  const auto extent = numerics::extent_of(rows.data.values.subspan(from, to - from));
  if (std::isfinite(extent.sum) && extent.least >= least && extent.most <= largest_value) return extent.sum;
  for (std::size_t row = from; row < to; ++row) {
    const double value = rows.data.values[row];
    if (value >= least && value <= largest_value) continue;
    const std::string place = place_of(rows.data.source, rows.line(row));
    require(std::isfinite(value), "{}: the value is {}; correct or drop that row", place,
            std::isnan(value) ? "NaN" : "infinite");
    require(rows.kind != Kind::prices || value > 0,
            "{}: the price is {}, and a log return needs prices above zero. Use `--kind levels` for differences, "
            "`--kind increments` if the values are returns already, or `--kind events` if each is a jump",
            place, value);
    refuse("{}: the value {} is outside the range 1e-150 to 1e150; change the unit", place, value);
  }
  return extent.sum;
}

Series sorted(const Observations& observations, std::int64_t rows_before) {
  const Rows rows{observations, {}, rows_before};
  const auto times = observations.times;
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::is_sorted(times, std::greater{})) {
    std::ranges::reverse(order);
  } else {
    std::ranges::stable_sort(order, [&](std::size_t one, std::size_t other) { return times[one] < times[other]; });
  }
  Series series{.axis = observations.axis};
  if (observations.source != nullptr) series.source = *observations.source;
  series.values.reserve(order.size());
  series.times.reserve(order.size());
  series.lines.reserve(order.size());
  for (const std::size_t row : order) {
    series.values.push_back(observations.values[row]);
    series.times.push_back(times[row]);
    series.lines.push_back(rows.line(row));
  }
  return series;
}

Rows ordered_rows(const Observations& observations, Kind kind, Series& storage) {
  const bool ordered = check_times(observations);
  if (!ordered) storage = sorted(observations);
  return {ordered ? observations : storage.view(), kind, 0, 0, observations.values.size()};
}

std::vector<std::size_t> spacing_changes(const Rows& rows) {
  constexpr std::size_t run = 32;
  constexpr double severalfold = 3.5;
  const auto times = rows.data.times;
  const std::size_t stride = std::max(run, (rows.end - rows.begin) / 256);
  const auto differ = [&](double one, double other) {
    return std::max(one, other) > severalfold * std::min(one, other);
  };
  std::vector<std::size_t> changes;
  double current = 0;
  std::size_t last_seen = 0;
  for (std::size_t start = rows.begin; !times.empty() && start + 2 * run <= rows.end; start += stride) {
    const double gap = common_gap(times.subspan(start, run));
    if (gap == 0) continue;
    if (current == 0 || differ(gap, current)) {
      if (differ(gap, common_gap(times.subspan(start + run, run)))) continue;
      // The change comes after the last pair of gaps that are both of the old spacing.
      const auto is_old = [&](std::size_t row) { return std::abs((times[row] - times[row - 1]) / current - 1) < 0.11; };
      std::size_t row = start + run / 2;
      while (current > 0 && row > last_seen + 2 && !(is_old(row) && is_old(row - 1))) --row;
      if (current > 0) changes.push_back(row + 1);
      current = gap;
    }
    last_seen = start;
  }
  return changes;
}

}  // namespace levykit::series
