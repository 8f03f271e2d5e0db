#include "levykit/series/calendar.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/order.hpp"

namespace levykit {
namespace {

constexpr double hour = 3600;
constexpr double slot_length = seconds_per_day / Calendar::slots_per_day;
/// Longer than New Year in China or Golden Week, with their weekends.
constexpr double longest_holiday = 12 * seconds_per_day;

using Weekdays = std::array<bool, 7>;

std::int64_t index_of(double time, double length) { return static_cast<std::int64_t>(std::floor(time / length)); }
std::size_t wrap(std::int64_t index, std::int64_t period) { return (index % period + period) % period; }
std::size_t weekday_of(std::int64_t day) { return wrap(day + 3, 7); }

Weekdays traded_days(const std::array<double, 7>& counts) {
  Weekdays traded{};
  for (std::size_t day = 0; day < 7; ++day) traded[day] = counts[day] >= 0.1 * std::ranges::max(counts);
  return traded;
}

/// The time between two stamps that falls on traded weekdays.
double time_on(const Weekdays& traded, double from, double to) {
  const double weeks = std::floor((to - from) / (7 * seconds_per_day));
  double time = weeks * seconds_per_day * static_cast<double>(std::ranges::count(traded, true));
  from += weeks * 7 * seconds_per_day;
  for (std::int64_t day = index_of(from, seconds_per_day); day * seconds_per_day < to; ++day)
    if (traded[weekday_of(day)])
      time += std::min(to, (day + 1) * seconds_per_day) - std::max(from, day * seconds_per_day);
  return time;
}

double shortest_break(double spacing) { return std::max(hour / 2, 2.5 * spacing); }

/// Marks the quarter hours that short gaps seldom cover. Each run of short gaps is taken in a few long strides.
std::vector<double> quiet_slots(std::span<const double> times, double spacing) {
  std::vector<double> cover(Calendar::slots_per_day);
  const double limit = shortest_break(spacing);
  for (std::size_t i = 0; i + 1 < times.size();) {
    const auto reach =
        static_cast<std::size_t>(std::upper_bound(times.begin() + i, times.end(), times[i] + limit) - times.begin()) -
        1;
    for (std::int64_t slot = index_of(times[i], slot_length); slot * slot_length < times[reach]; ++slot)
      cover[wrap(slot, Calendar::slots_per_day)] +=
          std::min(times[reach], (slot + 1) * slot_length) - std::max(times[i], slot * slot_length);
    i = std::max(reach, i + 1);
  }
  const double least_traded = 0.1 * std::ranges::max(cover);
  for (double& slot : cover) slot = slot < least_traded ? 1 : 0;
  if (std::ranges::count(cover, 1.0) < 2) cover.clear();
  return cover;
}

}  // namespace

Calendar Calendar::of(std::span<const double> times, TimeAxis axis) {
  Calendar calendar{.axis = axis, .hole = HUGE_VAL};
  // Neighbouring gaps are sampled in runs, so that the stride cannot fall in step with the sessions.
  constexpr std::size_t run = 64;
  std::vector<double> gaps;
  for (std::size_t start = 0; start < times.size(); start += std::max(run, times.size() / 32))
    for (std::size_t i = start + 1; i < std::min(times.size(), start + run + 1); ++i)
      if (times[i] > times[i - 1]) gaps.push_back(times[i] - times[i - 1]);
  if (axis == TimeAxis::none || gaps.empty()) return calendar;

  const double spacing = calendar.spacing = numerics::quantile(gaps, 0.4);
  const auto usual = std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap / spacing - 1) < 0.11; });
  calendar.regular = 2 * static_cast<std::size_t>(usual) >= gaps.size();
  calendar.hole = calendar.regular ? 30 * spacing : 50 * numerics::quantile(gaps, 0.9);
  if (axis == TimeAxis::numbers) return calendar;

  for (std::size_t i = 0; i < times.size();) {
    const std::int64_t day = index_of(times[i], seconds_per_day);
    const std::size_t near = std::min(times.size(), i + 2);
    const double midnight = (day + 1) * seconds_per_day;
    const std::size_t end =
        std::lower_bound(times.begin() + i, times[near - 1] >= midnight ? times.begin() + near : times.end(),
                         midnight) -
        times.begin();
    calendar.weekdays[weekday_of(day)] += static_cast<double>(end - i);
    i = end;
  }
  if (calendar.intraday()) calendar.quiet = quiet_slots(times, spacing);
  const bool never_closes =
      calendar.intraday() && calendar.quiet.empty() && calendar.weekdays[5] > 0 && traded_days(calendar.weekdays)[5];
  calendar.hole = calendar.regular && never_closes
                      ? std::max(calendar.hole, 6 * hour)
                      : std::max(longest_holiday, calendar.regular ? 5 * spacing : calendar.hole);
  return calendar;
}

Gap Calendar::classify(double from, double to) const {
  if (to - from > hole) return Gap::hole;
  if (!intraday() || to - from <= shortest_break(spacing)) return Gap::open;
  const Weekdays traded = traded_days(weekdays);
  const std::int64_t first = index_of(from, slot_length);
  const std::int64_t end = index_of(to, slot_length);
  std::int64_t shut = 0;
  for (std::int64_t slot = first; slot < end; ++slot)
    if (!traded[weekday_of(index_of(slot * slot_length, seconds_per_day))] ||
        (!quiet.empty() && quiet[wrap(slot, slots_per_day)] > 0))
      ++shut;
  return 5 * shut >= 2 * (end - first) ? Gap::closed : Gap::open;
}

double Calendar::wait(double from, double to) const {
  const double ratio = (to - from) / spacing;
  if (ratio == 0) return 1;
  if (axis != TimeAxis::timestamps || intraday() || spacing > 1.5 * seconds_per_day) return ratio;
  return std::max(1.0, std::round(time_on(traded_days(weekdays), from, to) / seconds_per_day));
}

double Calendar::night() const { return std::accumulate(quiet.begin(), quiet.end(), 0.0) * slot_length; }

double Calendar::span(double first, double last) const {
  if (axis != TimeAxis::timestamps || spacing > 1.5 * seconds_per_day) return last - first;
  Weekdays traded = traded_days(weekdays);
  if (last - first < 14 * seconds_per_day) {
    // Too short to show its week: one with sessions and no weekend trading is taken to trade on five days.
    const bool five_days =
        (!intraday() || !quiet.empty() || last - first > 3 * seconds_per_day) && !traded[5] && !traded[6];
    traded = {true, true, true, true, true, !five_days, !five_days};
  }
  return (time_on(traded, first, last) + night()) * 7 / static_cast<double>(std::ranges::count(traded, true));
}

}  // namespace levykit
