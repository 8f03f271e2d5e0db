#pragma once

#include <cstdint>
#include <vector>

#include "series/rows.hpp"

namespace levykit::series {

/// Marks the last row of each period. With periods up to an hour, the row that opens a session is marked too, so that
/// the busy first minutes are not taken for part of the night.
[[nodiscard]] std::vector<std::uint8_t> last_of_each_period(const Rows& rows, const Calendar& calendar, double period);

/// The finest spacing at which bid-ask bounce has settled, or 0 if there is none to remove.
[[nodiscard]] double settled_spacing(const Rows& rows, const Calendar& calendar);

}  // namespace levykit::series
