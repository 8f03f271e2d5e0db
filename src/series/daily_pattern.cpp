#include "series/daily_pattern.hpp"

#include <date/date.h>

#include <algorithm>
#include <cmath>

namespace levykit::series {
namespace {

constexpr double fewest_days = 5;
constexpr std::size_t most_moves = 100'000;
/// A factor from this many moves is good to 5%.
constexpr double enough_moves = 200;

enum class SummerTime { none, america, europe, australia };

bool in_summer(date::sys_days day, SummerTime rule) {
  using namespace date;
  const year y = year_month_day(day).year();
  const auto within = [&](sys_days from, sys_days to) { return day >= from && day < to; };
  switch (rule) {
    case SummerTime::america:
      return y >= year(2007) ? within(y / March / Sunday[2], y / November / Sunday[1])
                             : within(y / April / Sunday[1], y / October / Sunday[last]);
    case SummerTime::europe:
      return within(y / March / Sunday[last], y / October / Sunday[last]);
    case SummerTime::australia:
      return !within(y / April / Sunday[1], y / October / Sunday[1]);
    default:
      return false;
  }
}

struct Sample {
  double time;
  double size;  ///< Its magnitude over the mean magnitude of the moves on the days around it.
};

std::vector<Sample> relative_sizes(const Rows& rows, const Calendar& calendar, double wait_exponent, double days) {
  std::vector<Sample> samples;
  // The stride's irrational part keeps it from falling in step with the day.
  const double stride = rows.size() <= most_moves ? 1 : static_cast<double>(rows.size()) / (0.6180339887 * most_moves);
  for (std::size_t taken = 0, row = 1; row < rows.size();
       row = 1 + static_cast<std::size_t>(static_cast<double>(++taken) * stride)) {
    const double from = rows.time(row - 1);
    const double to = rows.time(row);
    if (calendar.classify(from, to) != Gap::open) continue;
    const double wait = calendar.wait(from, to);
    samples.push_back({to, std::abs(rows.move(row)) / (wait == 1 ? 1 : std::pow(wait, wait_exponent / 2))});
  }
  // Whole days at a time, so that every time of day weighs alike in a level.
  const double stretch = seconds_per_day * std::ceil(50 * days / static_cast<double>(samples.size() + 1));
  for (auto begin = samples.begin(); begin != samples.end();) {
    const auto end = std::ranges::lower_bound(begin, samples.end(), begin->time + stretch, {}, &Sample::time);
    double level = HUGE_VAL;
    for (int pass = 0; pass < 2; ++pass) {
      double sum = 0;
      for (auto sample = begin; sample != end; ++sample) sum += std::min(sample->size, 8 * level);
      level = sum / static_cast<double>(end - begin);
    }
    for (; begin != end; ++begin) begin->size = level > 0 ? begin->size / level : 1;
  }
  return samples;
}

struct Slot {
  double count = 0;
  double sum = 0;
};

/// The mean of each slot, pooled with its neighbours until it has enough moves, unless it plainly stands above them.
/// `spread` is the standard deviation of one value over its mean.
std::vector<double> pooled_means(const std::vector<Slot>& slots, double spread) {
  const std::size_t size = slots.size();
  std::vector<double> means(size);
  for (std::size_t i = 0; i < size; ++i) {
    Slot pool = slots[i];
    for (std::size_t reach = 1; pool.count < enough_moves && 2 * reach < size; ++reach) {
      for (const Slot& near : {slots[(i + reach) % size], slots[(i + size - reach) % size]}) {
        pool.count += near.count;
        pool.sum += near.sum;
      }
    }
    means[i] = pool.sum / pool.count;
    if (slots[i].sum > means[i] * (slots[i].count + 3 * spread * std::sqrt(slots[i].count)) &&
        slots[i].count >= fewest_days)
      means[i] = slots[i].sum / slots[i].count;
    if (!(means[i] > 1e-4)) means[i] = 1e-4;
  }
  return means;
}

/// Minus the log-likelihood of half-normal sizes whose mean is fitted, over their number.
double cost_of_mean(double mean) { return 1.75 * std::log(mean); }

/// A few days show no more than a busy open that dies away: 1 + height exp(-time since the open / decay). Empty unless
/// that is plain.
std::vector<double> opening_factors(const std::vector<Slot>& slots) {
  const double slot_length = seconds_per_day / static_cast<double>(slots.size());
  const double least_break = std::max(1800.0, 2 * slot_length);
  std::vector<double> since_open(slots.size());
  double idle = 0;
  double elapsed = HUGE_VAL;
  // Twice round the clock, since a session may span midnight.
  for (std::size_t turn = 0; turn < 2 * slots.size(); ++turn) {
    const bool traded = slots[turn % slots.size()].count > 0;
    elapsed = traded && idle >= least_break ? 0 : elapsed + slot_length;
    idle = traded ? 0 : idle + slot_length;
    since_open[turn % slots.size()] = elapsed;
  }
  const auto cost_of = [&](const std::vector<double>& factors) {
    Slot scaled;
    double cost = 0;
    for (std::size_t i = 0; i < slots.size(); ++i) {
      scaled = {scaled.count + slots[i].count, scaled.sum + slots[i].sum / factors[i]};
      if (slots[i].count > 0 && factors[i] > 1) cost += slots[i].count * cost_of_mean(factors[i]);
    }
    return cost + scaled.count * cost_of_mean(scaled.sum / scaled.count);
  };
  constexpr double least_gain = 3;
  std::vector<double> best;
  std::vector<double> factors(slots.size(), 1);
  double least_cost = cost_of(factors) - least_gain;
  for (const double decay : {120, 300, 900, 2700}) {
    for (const double height : {0.5, 1.0, 2.0, 3.0, 5.0}) {
      for (std::size_t i = 0; i < slots.size(); ++i)
        factors[i] = since_open[i] < 6 * decay ? 1 + height * std::exp(-since_open[i] / decay) : 1;
      if (const double cost = cost_of(factors); cost < least_cost) least_cost = cost, best = factors;
    }
  }
  return best;
}

}  // namespace

DailyPattern::DailyPattern(const Rows& rows, const Calendar& calendar, double wait_exponent)
    : first_midnight_(std::floor(rows.time(0) / seconds_per_day) * seconds_per_day),
      slots_(static_cast<std::size_t>(std::clamp(std::round(seconds_per_day / calendar.spacing), 2.0, 1440.0))),
      slots_per_second_(static_cast<double>(slots_) / seconds_per_day) {
  const double days = (rows.time(rows.size() - 1) - first_midnight_) / seconds_per_day;
  const auto count = static_cast<double>(rows.size());
  const bool is_brief = days < fewest_days || count < 2 * enough_moves;
  if (count < std::max(enough_moves / 4, days / 2) || (is_brief && calendar.quiet.empty())) return;
  const std::vector<Sample> samples = relative_sizes(rows, calendar, wait_exponent, days);

  std::vector<Slot> best;
  std::vector<std::uint8_t> best_summer;
  double least_cost = HUGE_VAL;
  for (const auto rule : {SummerTime::none, SummerTime::america, SummerTime::europe, SummerTime::australia}) {
    summer_.assign(static_cast<std::size_t>(days) + 2, 0);
    const date::sys_days first_day{date::days(static_cast<int>(first_midnight_ / seconds_per_day))};
    for (std::size_t day = 0; day < summer_.size(); ++day)
      summer_[day] = in_summer(first_day + date::days(day), rule) ? 1 : 0;
    if (rule != SummerTime::none && std::ranges::count(summer_, summer_[0]) == std::ssize(summer_)) continue;
    std::vector<Slot> slots(slots_);
    for (const Sample& sample : samples) {
      Slot& slot = slots[slot_of(sample.time)];
      slot.count += 1;
      slot.sum += std::min(sample.size, 12.0);
    }
    // There is a charge for each slot in use, and for moving the clock.
    double cost = rule == SummerTime::none ? 0 : 5;
    for (const Slot& slot : slots)
      if (slot.sum > 0) cost += slot.count * cost_of_mean(slot.sum / slot.count) + 1;
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = std::move(slots);
    best_summer = summer_;
  }
  summer_ = std::move(best_summer);
  if (is_brief) {
    factors_ = opening_factors(best);
    return;
  }

  // Mean magnitudes give a first guess that jumps barely move; the factor is the root mean square within 4 of those.
  const std::vector<double> magnitudes = pooled_means(best, 0.76);
  std::vector<Slot> squares(slots_);
  for (const Sample& sample : samples) {
    const std::size_t slot = slot_of(sample.time);
    if (sample.size > 4 * 1.2533 * magnitudes[slot]) continue;
    squares[slot].count += 1;
    squares[slot].sum += sample.size * sample.size;
  }
  factors_ = pooled_means(squares, 1.6);
  for (double& factor : factors_) factor = std::sqrt(factor) / 1.2533;
}

}  // namespace levykit::series
