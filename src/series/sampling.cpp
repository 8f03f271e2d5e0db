#include "series/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/order.hpp"
#include "series/kept_rows.hpp"
#include "series/look.hpp"
#include "series/resampling.hpp"

namespace levykit::series {
namespace {

using numerics::Regression;

/// Most steps of a gamma process are smaller than any float's precision; a unit that small would overflow the rest.
constexpr double finest_share = 1e-9;

/// The power of the wait with which variance grows, drawn towards `prior` where the waits vary too little to tell.
double growth_exponent(const std::vector<double>& sizes, const std::vector<double>& waits, double prior) {
  if (std::ranges::count(waits, 1.0) == std::ssize(waits)) return prior;
  Regression growth;
  for (std::size_t i = 0; i < sizes.size(); ++i)
    if (sizes[i] != 0) growth.add(std::log(waits[i]), 2 * std::log(std::abs(sizes[i])));
  constexpr double variance_of_log_square = 4.93;
  constexpr double prior_precision = 8;
  const double precision = growth.x_squares() / variance_of_log_square;
  return std::clamp((precision * growth.slope() + prior_precision * prior) / (precision + prior_precision), 0.0, 1.0);
}

/// The step of the values' grid, if a good share of the moves on both sides are that one step.
double coarse_tick(const std::vector<double>& changes) {
  const double tick = typical_size(changes, 0.02);
  const auto count_near = [&](double step) {
    return std::ranges::count_if(changes, [&](double change) { return std::abs(change - step) < 0.01 * tick; });
  };
  const auto moved = std::ssize(changes) - std::ranges::count(changes, 0.0);
  const auto rarer_side = std::min(count_near(tick), count_near(-tick));
  return rarer_side >= 3 && 12 * rarer_side >= moved ? tick : 0;
}

enum class Zeros { ordinary, stale, between_jumps };

/// A stale value is followed by a move that grows with the wait, or comes in runs. Between jumps, neither is so.
Zeros meaning_of_zeros(const std::vector<double>& sizes, bool on_grid) {
  const auto count = static_cast<double>(sizes.size());
  const double share = static_cast<double>(std::ranges::count(sizes, 0.0)) / count;
  if (!(share > 0.05)) return Zeros::ordinary;
  const auto [least, most] = std::ranges::minmax(sizes);
  if (least >= 0 || most <= 0) return Zeros::between_jumps;

  std::vector<double> waits(sizes.size(), 1);
  Regression runs;
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    if (sizes[i - 1] == 0) waits[i] += waits[i - 1];
    runs.add(sizes[i - 1] == 0 ? 1 : 0, sizes[i] == 0 ? 1 : 0);
  }
  if (growth_exponent(sizes, waits, 0.25) > 0.5) return Zeros::stale;
  if (on_grid) return Zeros::ordinary;
  if (std::abs(runs.correlation()) > std::max(0.15, 4 / std::sqrt(count))) return Zeros::stale;
  return share >= 0.45 ? Zeros::between_jumps : Zeros::ordinary;
}

/// The least or greatest move, if the moves pile up against it as sums of jumps of one sign do, and diffusion cannot.
std::optional<double> floor_of(const Look& look, bool regular) {
  constexpr std::size_t fewest_moves = 100;
  const std::vector<double>& sizes = look.sizes;
  if (sizes.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(sizes);
  const auto count_at = [&](double size) {
    return std::ranges::count_if(sizes, [&](double move) { return Center{size}.taken_off(move, 1) == 0; });
  };
  for (const auto& [end, other] : {std::pair{least, most}, {most, least}}) {
    const auto count = count_at(end);
    if (end == 0 && (count >= 5 || 20 * count > std::ssize(sizes))) return 0;
    if (20 * count <= std::ssize(sizes) || count < 10) continue;
    double next = other;
    for (const double size : sizes)
      if (Center{end}.taken_off(size, 1) != 0 && std::abs(size - end) < std::abs(next - end)) next = size;
    // Moves on a grid, or clipped, repeat at the other end or next to it too.
    if (10 * std::max(count_at(next), count_at(other)) >= count || least >= 0 || most <= 0) continue;
    // Returns that stop at a daily limit lack the long tail of sums.
    const double middle = numerics::median(sizes);
    if (std::abs(other - middle) > 2 * std::abs(end - middle)) return end;
  }
  if (sizes.size() < fewest_moves || (least < 0 && most > 0)) return std::nullopt;
  const double median = typical_size(sizes, 0.5);
  if (!(4 * typical_size(sizes, 0.02) < median)) return std::nullopt;
  // A drift that changes slowly gives such moves too, as do waits that vary.
  Regression runs;
  for (std::size_t i = 1; i < sizes.size(); ++i)
    runs.add(std::abs(sizes[i - 1]) > median ? 1 : 0, std::abs(sizes[i]) > median ? 1 : 0);
  if (runs.correlation() > 0.5 || (!regular && growth_exponent(sizes, look.waits, 0.25) > 0.5)) return std::nullopt;
  return 0;
}

/// The median move, if it is clearly not 0. It is per wait, unless the moves plainly take no notice of their waits.
Center center_of(const std::vector<double>& sizes, const std::vector<double>& waits) {
  const auto balance = std::ranges::count_if(sizes, [](double size) { return size > 0; }) -
                       std::ranges::count_if(sizes, [](double size) { return size < 0; });
  if (static_cast<double>(std::abs(balance)) <= 4 * std::sqrt(static_cast<double>(sizes.size()))) return {};
  std::vector<double> speeds(sizes.size());
  std::ranges::transform(sizes, waits, speeds.begin(), std::divides{});
  const Center per_wait{numerics::median(speeds), true};
  const Center per_move{numerics::median(sizes), false};
  double advantage = 0;
  for (std::size_t i = 0; i < sizes.size(); ++i)
    advantage += std::abs(per_move.taken_off(sizes[i], waits[i])) - std::abs(per_wait.taken_off(sizes[i], waits[i]));
  return advantage >= 0 ? per_wait : per_move;
}

}  // namespace

Sampling::Sampling(const Rows& given, const SummaryOptions& options) : rows(given) {
  const auto times = given.data.times;
  if (rows.differenced() && std::ranges::adjacent_find(times) != times.end()) {
    std::vector<std::uint8_t> keep(times.size(), 1);
    for (std::size_t row = 1; row < times.size(); ++row) keep[row - 1] = times[row] != times[row - 1] ? 1 : 0;
    ties = std::count(keep.begin() + given.begin, keep.begin() + given.end, 0);
    // The series then starts from the last value at its first time.
    const auto first =
        given.begin > 0 ? 0 : std::min<std::size_t>(std::ranges::find(keep, 1) - keep.begin(), given.end - 1);
    if (first > 0) rows = given.part(first, given.size(), 0), rows.end = given.end - first;
    keep.erase(keep.begin(), keep.begin() + first);
    rows = rows.select(std::move(keep), storage);
  }
  calendar = Calendar::of(rows.data.times, rows.data.axis);

  if (rows.differenced())
    resampled = options.series.resample       ? *options.series.resample
                : options.rule == Rule::local ? settled_spacing(rows, calendar)
                                              : 0;
  if (resampled > 0) {
    // More data may choose another period. Half of this one divides all the longer ones on the ladder.
    rows = rows.select(last_of_each_period(rows, calendar, options.series.resample.value_or(resampled / 2)), storage);
    rows.bounces = !options.series.resample;
  }
  if (rows.size() < given.size() && is_short(rows)) {
    thinned = kept_rows_of(rows);
    thinned->ties = ties;
  }
  if (resampled > 0) {
    if (rows.bounces) rows = rows.select(last_of_each_period(rows, calendar, resampled), storage);
    calendar = Calendar::of(rows.data.times, rows.data.axis);
    if (rows.data.axis == TimeAxis::none) calendar.spacing = resampled;
  }

  Look look(rows, calendar);
  if (options.rule == Rule::local) {
    const std::optional<double> floor = floor_of(look, calendar.regular);
    center = floor ? Center{*floor, false} : center_of(look.sizes, look.waits);
    for (std::size_t i = 0; i < look.sizes.size(); ++i) look.sizes[i] = center.taken_off(look.sizes[i], look.waits[i]);
    tick = coarse_tick(look.changes);
    const Zeros zeros = floor ? Zeros::between_jumps : meaning_of_zeros(look.sizes, tick > 0);
    pure_jump = zeros == Zeros::between_jumps;
    if (zeros == Zeros::stale && center.size == 0) {
      // The rows on both sides of a break stay, so that the move across it is still its own, and no run of
      // dropped rows gets long enough to pass for one.
      std::vector<std::uint8_t> keep(rows.size(), 1);
      const auto is_break = [&](std::size_t from, std::size_t to) {
        return to < rows.size() && calendar.classify(rows.time(from), rows.time(to)) != Gap::open;
      };
      for (std::size_t row = 1, kept = 0; row < rows.size(); ++row) {
        keep[row] =
            rows.move(row) != 0 || is_break(kept, row) || is_break(kept, row + 1) || is_break(row, row + 1) ? 1 : 0;
        if (keep[row] != 0) kept = row;
      }
      stale_rows = std::count(keep.begin() + rows.begin, keep.begin() + rows.end, 0);
      rows = rows.select(std::move(keep), storage);
      look = Look(rows, calendar);
    }
    wait_exponent = growth_exponent(look.sizes, look.waits, 1);
  }

  // An irrational factor keeps round sizes off the edges of cells, where rounding error would choose the side.
  const double typical = std::max(typical_size(look.sizes, 0.5), finest_share * typical_size(look.sizes, 0.998));
  unit = typical > 0 ? std::sqrt(2.2) * typical : 1;
  median_size = typical;
  if (options.rule == Rule::local && !pure_jump && calendar.intraday())
    pattern = DailyPattern(rows, calendar, wait_exponent);
  // Volatility changes within fewer steps when the steps may be days.
  half_window = calendar.intraday() ? 4 : 2;
}

}  // namespace levykit::series
