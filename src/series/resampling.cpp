#include "series/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "numerics/order.hpp"
#include "series/look.hpp"

namespace levykit::series {
namespace {

/// Bid-ask bounce makes each move undo part of the last, and inflates variance by 1/(1 + 2ρ).
struct Bounce {
  double strength;  ///< -ρ.
  double error;

  explicit Bounce(const std::vector<double>& sizes) : error(1 / std::sqrt(static_cast<double>(sizes.size()))) {
    const double clip = typical_size(sizes, 0.95);
    numerics::Regression pairs;
    for (std::size_t i = 1; i < sizes.size(); ++i)
      pairs.add(std::clamp(sizes[i - 1], -clip, clip), std::clamp(sizes[i], -clip, clip));
    strength = -pairs.correlation();
  }
};

bool plainly_bounces(const Rows& rows, const Calendar& calendar) {
  const bool stamped = calendar.axis == TimeAxis::timestamps;
  if (stamped && calendar.spacing > 600) return false;
  const Look look(rows, calendar);
  if (look.sizes.size() < 1000) return false;
  // Without stamps the rows may be days, whose mean reversion is no bounce; so it must be plainer.
  const Bounce bounce(look.sizes);
  return bounce.strength > std::max(stamped ? 0.1 : 0.25, 4 * bounce.error);
}

}  // namespace

std::vector<std::uint8_t> last_of_each_period(const Rows& rows, const Calendar& calendar, double period) {
  const bool has_sessions = calendar.intraday() && period <= 3600;
  std::vector<std::uint8_t> keep(rows.size(), 1);
  double period_end = -HUGE_VAL;
  bool opens = false;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double time = rows.time(row);
    if (time <= period_end) {
      keep[row - 1] = std::exchange(opens, false) ? 1 : 0;
      continue;
    }
    opens = has_sessions && row > 0 && calendar.classify(rows.time(row - 1), time) != Gap::open;
    // Periods end at their multiples, as bars do. A session's first step is at least half of one.
    period_end = std::ceil(time / period + (opens ? 0.5 : 0) - 1e-9) * period + 1e-9 * period;
  }
  return keep;
}

double settled_spacing(const Rows& rows, const Calendar& calendar) {
  constexpr std::size_t fewest_moves = 200;
  constexpr double settled = 0.04;
  if (!rows.bounces && !plainly_bounces(rows, calendar)) return 0;

  const bool stamped = calendar.axis == TimeAxis::timestamps;
  const std::vector<double> ladder =
      stamped ? std::vector<double>{0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1,   2,
                                    5,     10,    15,    30,   60,   120,  300, 600, 900, 1800}
              : std::vector<double>{2, 5, 10, 20, 50, 100, 200, 500, 1000};
  double chosen = 0;
  double should_settle_by = HUGE_VAL;
  Series storage;
  for (const double rung : ladder) {
    const double period = stamped ? rung : rung * calendar.spacing;
    if (period < 1.5 * calendar.spacing) continue;
    const Rows thinned = rows.select(last_of_each_period(rows, calendar, period), storage);
    if (thinned.size() < fewest_moves) break;
    chosen = period;
    const Bounce bounce(Look(thinned, Calendar::of(thinned.data.times, calendar.axis), 4 * Look::usual_size).sizes);
    // Bounce falls in proportion to the period, so where the last period says it is gone, more is likely chance.
    if (bounce.strength <= std::max(settled, (period >= should_settle_by ? 4 : 2) * bounce.error)) return period;
    should_settle_by = period * bounce.strength / settled;
  }
  return stamped ? chosen : 0;
}

}  // namespace levykit::series
