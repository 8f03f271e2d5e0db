#pragma once

#include <string>
#include <string_view>

#include "levykit/core/value.hpp"

namespace levykit::io {

/// `text` as a CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe in front.
[[nodiscard]] std::string csv_cell(std::string_view text);

/// A list of objects, such as `to_value(estimate.jumps)`, as CSV with a header. A nested object gives a column for each
/// member (`rate_lower`), a list is joined by spaces, and null and NaN are empty. Numbers read back exactly.
/// `like` is an object whose keys are the header if there are no rows.
[[nodiscard]] std::string to_csv(const Value& rows, const Value& like = {});

}  // namespace levykit::io
