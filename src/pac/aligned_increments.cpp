#include "pac/aligned_increments.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "levykit/series/calendar.hpp"
#include "levykit/series/reading.hpp"
#include "numerics/parallel.hpp"
#include "series/moves.hpp"
#include "series/rows.hpp"

namespace levykit::pac {
namespace {

std::vector<std::string> names_of(const LearnData& data) {
  if (!data.names.empty()) {
    require(data.names.size() == data.features.size() + 1, "there are {} names for {} columns", data.names.size(),
            data.features.size() + 1);
    return data.names;
  }
  std::vector<std::string> names{"y"};
  for (std::size_t j = 1; j <= data.features.size(); ++j) names.push_back(fmt::format("x{}", j));
  return names;
}

/// The rows in order of time. Rows with one time keep the order in which they happened, even if the newest comes first.
std::vector<std::size_t> in_order(const Observations& target) {
  std::vector<std::size_t> order(target.values.size());
  std::iota(order.begin(), order.end(), 0);
  if (series::check_times(target)) return order;
  if (std::ranges::is_sorted(target.times, std::greater{})) std::ranges::reverse(order);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return target.times[row]; });
  return order;
}

/// Keeps the last row at each time, or in each period.
void keep_last(std::vector<std::size_t>& order, const series::Rows& rows, std::optional<double> period) {
  const auto slot = [&](std::size_t row) { return period ? std::ceil(rows.time(row) / *period) : rows.time(row); };
  const auto repeats = std::ranges::unique(order.rbegin(), order.rend(), {}, slot);
  order.erase(order.begin(), repeats.begin().base());
}

/// The places in `order` at which a move within open hours ends. Sets the step, and says what was left out.
std::vector<std::size_t> open_moves(const series::Rows& rows, std::span<const std::size_t> order,
                                    AlignedIncrements& result) {
  std::vector<double> times;
  if (rows.data.axis != TimeAxis::none)
    for (const std::size_t row : order) times.push_back(rows.time(row));
  const Calendar calendar = Calendar::of(times, rows.data.axis);
  std::vector<std::size_t> ends;
  ends.reserve(order.size());
  std::size_t closed = 0;
  std::size_t holes = 0;
  double hole_time = 0;
  for (std::size_t i = rows.first_move(); i < order.size(); ++i) {
    const Gap gap = times.empty() || i == 0 ? Gap::open : calendar.classify(times[i - 1], times[i]);
    if (gap == Gap::open) ends.push_back(i);
    closed += gap == Gap::closed;
    holes += gap == Gap::hole;
    if (gap == Gap::hole) hole_time += times[i] - times[i - 1];
  }
  if (holes > 0)
    result.warnings.push_back({"hole", fmt::format("Moves across holes in the data are left out: {} of them.", holes)});
  if (closed > 0)
    result.warnings.push_back(
        {"closed_hours", fmt::format("Moves across closed hours, {} of them, are no steps like the others and are left "
                                     "out. The result is about open hours only.",
                                     closed)});
  result.is_regular = calendar.regular;
  if (times.size() > holes + 1)
    result.step = (calendar.span(times.front(), times.back()) - hole_time) / (times.size() - holes - 1) /
                  (rows.data.axis == TimeAxis::timestamps ? seconds_per_year : 1);
  return ends;
}

/// Warns of splits and unit slips in each column, and on request drops their steps from all. A step is judged by its
/// own moves alone, so that independent steps stay independent.
void flag_suspects(const series::Rows& rows, std::span<const std::size_t> order, std::span<const std::size_t> ends,
                   bool exclude, AlignedIncrements& result) {
  std::vector<bool> flagged(ends.size());
  for (std::size_t j = 0; j < result.columns.size(); ++j) {
    Piece found{.input = result.input};
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const double move = result.columns[j][i];
      const Suspicion suspicion = series::suspicion_of_return(move);
      if (suspicion == Suspicion::none) continue;
      found.suspects.rows.push_back({rows.stamp(order[ends[i]]), move, 0, rows.line(order[ends[i]]), suspicion});
      flagged[i] = true;
    }
    for (const Warning& warning : suspect_warnings(found, exclude))
      result.warnings.push_back({warning.code, fmt::format("{}: {}", result.names[j], warning.message)});
  }
  if (!exclude) return;
  result.input.excluded = std::count(flagged.begin(), flagged.end(), true);
  for (std::vector<double>& moves : result.columns) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < moves.size(); ++i)
      if (!flagged[i]) moves[kept++] = moves[i];
    moves.resize(kept);
  }
}

}  // namespace

AlignedIncrements aligned_increments(const LearnData& data, const LearnOptions& options) {
  series::check_options({.series = {.kind = options.kind, .step = options.step, .resample = options.resample}});
  require(options.kind != Kind::events, "`--kind events` has no steps to predict; use `--kind increments`");
  require(!options.exclude || options.kind == Kind::prices,
          "`--exclude` knows splits and unit slips only in `--kind prices`");
  const Observations& target = data.target;
  const std::size_t count = target.values.size();
  require(count > 0, "there are no observations");
  const series::Rows rows{target, options.kind, 0, 0, count};
  AlignedIncrements result{.names = names_of(data)};
  if (target.source != nullptr) result.input.source = *target.source;
  result.warnings = result.input.source.warnings;

  std::vector<std::size_t> order = in_order(target);
  result.input = {.kind = options.kind,
                  .axis = target.axis,
                  .values = static_cast<std::int64_t>(count),
                  .first = rows.endpoint(order.front()),
                  .last = rows.endpoint(order.back()),
                  .source = std::move(result.input.source)};
  if (rows.differenced()) keep_last(order, rows, {});
  result.input.ties = static_cast<std::int64_t>(count - order.size());
  const bool is_resampled = options.resample.value_or(0) > 0;
  if (is_resampled) keep_last(order, rows, options.resample);
  const std::vector<std::size_t> ends = open_moves(rows, order, result);
  const double rows_per_step = is_resampled && target.axis == TimeAxis::none ? *options.resample : 1;
  result.step = options.step.value_or(result.step) * rows_per_step;

  result.columns.resize(result.names.size());
  numerics::parallel_for(result.columns.size(), [&](std::size_t j) {
    series::Rows column = rows;
    const std::span<const double> values = column.data.values = j == 0 ? target.values : data.features[j - 1];
    require(values.size() == count, "{} has {} rows and {} has {}", result.names[0], count, result.names[j],
            values.size());
    try {
      series::check_values(column, 0, count);
    } catch (const InputError& error) {
      refuse("{}, {}", result.names[j], error.what());
    }
    std::vector<double>& moves = result.columns[j];
    moves.reserve(ends.size());
    for (const std::size_t end : ends) {
      const double value = values[order[end]];
      moves.push_back(options.kind == Kind::increments ? value
                      : options.kind == Kind::prices   ? std::log(value / values[order[end - 1]])
                                                       : value - values[order[end - 1]]);
    }
  });
  if (options.kind == Kind::prices) flag_suspects(rows, order, ends, options.exclude, result);
  return result;
}

}  // namespace levykit::pac
