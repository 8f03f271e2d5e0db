#pragma once

#include <string>

#include "levykit/estimate/groups.hpp"

namespace levykit {

/// The summary that the command prints.
[[nodiscard]] std::string text(const Estimate& estimate);

/// The table of groups, as CSV.
[[nodiscard]] std::string text(const GroupEstimates& groups);
/// What each piece holds.
[[nodiscard]] std::string text(const Summary& summary);

/// A size in the estimate's own terms: a percentage for prices.
[[nodiscard]] std::string size_text(const Estimate& estimate, double size);
/// A length of time with its unit, such as "3.2 days".
[[nodiscard]] std::string time_text(const Estimate& estimate, double time);
/// "per year", or the like.
[[nodiscard]] std::string per_time_text(const Estimate& estimate);

}  // namespace levykit
