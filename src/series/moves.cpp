#include "series/moves.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/kernels.hpp"
#include "series/scale_kernels.hpp"

namespace levykit::series {
namespace {

constexpr std::size_t halo = 8 * block_length;
constexpr double least_suspect_score = 8;
/// Local volatility is at least this many steps of a price grid, so that a move of a tick or two is no jump.
constexpr double least_ticks = 0.6;
constexpr double median_of_magnitude = 0.67449;
/// The score from which a move is large, and so a jump under the single rule with a size for its threshold.
constexpr double large_score = (VolatilityClass::large_cell - 0.5) / VolatilityClass::cells_per_deviation;

}  // namespace

double threshold_multiple(const SummaryOptions& options, double moves) {
  if (options.threshold) return options.rule == Rule::single ? large_score : *options.threshold;
  return std::clamp(std::sqrt(2 * std::log(std::max(moves, 1.0))), 3.0, large_score);
}

int first_jump_cell(const SummaryOptions& options, double moves) {
  return static_cast<int>(std::lround(threshold_multiple(options, moves) * VolatilityClass::cells_per_deviation + 0.5));
}

Suspicion suspicion_of_return(double size) {
  if (std::abs(size) < 0.38) return Suspicion::none;
  const double ratio = std::exp(std::abs(size));
  if ((ratio > 80 && ratio < 125) || (ratio > 800 && ratio < 1250)) return Suspicion::unit_slip;
  return ratio > 1.8 || std::abs(ratio - 1.5) < 0.03 ? Suspicion::split : Suspicion::none;
}

void Moves::load(std::size_t from, std::size_t to) {
  const Rows& rows = sampling_.rows;
  first_row_ = std::max<std::size_t>(from - std::min(from, halo), rows.differenced() ? 1 : 0);
  const std::size_t count = std::min(rows.size(), to + halo) - first_row_;
  sizes.resize(count);
  check_values(rows, first_row_ - (rows.differenced() ? 1 : 0), first_row_ + count);
  if (rows.differenced()) {
    differences(rows.data.values.subspan(first_row_ - 1, count + 1), rows.kind == Kind::prices, sizes.data());
  } else {
    std::ranges::copy(rows.data.values.subspan(first_row_, count), sizes.begin());
  }
  breaks.clear();
  suspects.clear();
  excluded = 0;
  if (!rows.data.times.empty()) set_breaks_apart(from, to);
  begin = index_of(from);
  end = index_of(to);
  for (std::size_t i = 0; sampling_.center.size != 0 && i < sizes.size(); ++i)
    sizes[i] = sampling_.center.taken_off(sizes[i], wait(i));
  if (!all_jumps()) measure_volatility();
  if (rows.differenced()) flag_suspects();
}

void Moves::set_breaks_apart(std::size_t from, std::size_t to) {
  const Calendar& calendar = sampling_.calendar;
  const auto times = sampling_.rows.data.times;
  const std::size_t count = sizes.size();
  rows_.resize(count);
  waits.resize(count);
  std::size_t kept = 0;
  bool all_usual = true;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t row = first_row_ + i;
    double wait = 1;
    if (row > 0 && std::abs(times[row] - times[row - 1] - calendar.spacing) > 1e-3 * calendar.spacing) {
      const Gap gap = calendar.classify(times[row - 1], times[row]);
      if (gap != Gap::open) {
        if (row >= from && row < to) breaks.push_back({row, gap, sizes[i]});
        continue;
      }
      wait = calendar.wait(times[row - 1], times[row]);
      all_usual = all_usual && wait == 1;
    }
    sizes[kept] = sizes[i];
    rows_[kept] = row;
    waits[kept++] = wait;
  }
  sizes.resize(kept);
  rows_.resize(kept);
  waits.resize(all_usual ? 0 : kept);
}

void Moves::measure_volatility() {
  const std::size_t count = sizes.size();
  if (options_.rule == Rule::single || count == 0) {
    const double scale =
        options_.threshold ? *options_.threshold / large_score : sampling_.median_size / median_of_magnitude;
    deviations.assign(count, std::max(scale / sampling_.unit, 1e-6));
    return;
  }
  const double least = std::max(1e-4, least_ticks * sampling_.tick_at(row(count / 2)) / sampling_.unit);
  if (waits.empty() && !sampling_.pattern.found())
    return local_deviations(sizes, 1 / sampling_.unit, sampling_.half_window, least, deviations);

  factors_.resize(count);
  scratch_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    factors_[i] = sampling_.pattern.found() ? sampling_.pattern.factor(sampling_.rows.data.times[rows_[i]]) : 1;
    if (!waits.empty() && waits[i] != 1) factors_[i] *= std::pow(std::max(waits[i], 1e-6), sampling_.wait_exponent / 2);
    scratch_[i] = sizes[i] / factors_[i];
  }
  local_deviations(scratch_, 1 / sampling_.unit, sampling_.half_window, least / 2, deviations);
  for (std::size_t i = 0; i < count; ++i) deviations[i] = std::max(deviations[i] * factors_[i], least);
}

std::size_t Moves::index_of(std::size_t row) const {
  return sampling_.rows.data.times.empty() ? row - first_row_ : std::ranges::lower_bound(rows_, row) - rows_.begin();
}

Jump Moves::jump(std::size_t index) const {
  const std::size_t at = row(index);
  return {sampling_.rows.stamp(at), sizes[index], all_jumps() ? 0 : deviations[index] * sampling_.unit,
          sampling_.rows.line(at)};
}

void Moves::flag(Jump jump, Suspicion suspicion) {
  jump.flags = suspicion;
  suspects.push_back(jump);
  if (options_.series.exclude) ++excluded;
}

void Moves::flag_suspects() {
  const Rows& rows = sampling_.rows;
  const bool prices = rows.kind == Kind::prices;
  const bool exclude = options_.series.exclude;
  for (Break& across : breaks) {
    const Suspicion suspicion =
        prices && across.gap == Gap::closed ? suspicion_of_return(across.size) : Suspicion::none;
    if (suspicion == Suspicion::none) continue;
    flag({rows.stamp(across.row), across.size, 0, rows.line(across.row)}, suspicion);
    if (exclude) across.size = 0;
  }
  if (all_jumps() || sizes.empty()) return;

  found_.clear();
  const double least_deviation = numerics::extent_of({deviations.data(), sizes.size()}).least;
  find_at_least(sizes, least_suspect_score * least_deviation * sampling_.unit, found_);
  std::size_t settled = 0;
  for (const std::size_t i : found_) {
    const double size = sizes[i];
    const double deviation = deviations[i] * sampling_.unit;
    if (i < settled || std::abs(size) < least_suspect_score * deviation) continue;
    // A bad tick is undone at once; one that changes the price severalfold may be repeated first.
    Suspicion suspicion = prices ? suspicion_of_return(size) : Suspicion::none;
    const std::size_t reach = std::min(sizes.size(), i + (suspicion == Suspicion::none ? 2 : 6));
    std::size_t last = i;
    double net = size;
    const auto undone = [&] {
      return std::abs(net) < std::max(2.5 * deviation, (suspicion == Suspicion::none ? 0.05 : 0.5) * std::abs(size));
    };
    while (last + 1 < reach && !undone()) net += sizes[++last];
    if (!undone())
      last = i;
    else if (suspicion != Suspicion::unit_slip)
      suspicion = Suspicion::bad_tick;
    if (suspicion == Suspicion::none) continue;

    settled = last + 1;
    if (i >= begin && i < end) flag(jump(i), suspicion);
    if (!exclude) continue;
    sizes[i] = 0;
    if (last > i) sizes[last] += size;
  }
  std::ranges::sort(suspects, {}, [](const Jump& suspect) { return suspect.time.value; });
}

}  // namespace levykit::series
