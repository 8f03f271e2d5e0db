#pragma once

#include "io/reading/plan.hpp"

namespace levykit::io {

/// Whether a column holds dates or epochs, and so is never taken for the values.
[[nodiscard]] bool holds_times(const Layout& layout, std::size_t column);

/// Sets the plan's `times` and `time`. Columns already among its `values` are passed over.
void plan_times(Plan& plan, const Request& request, const ReadOn& read_on);

}  // namespace levykit::io
