#pragma once

#include "series/rows.hpp"

namespace levykit::series {

/// True for rows with times that are too few to show their calendar, time-of-day factor and bounce.
[[nodiscard]] bool is_short(const Rows& rows);

[[nodiscard]] KeptRows kept_rows_of(const Rows& rows);
[[nodiscard]] Rows view_of(const KeptRows& kept, const Input& input);
/// Adds the rows that follow, without the margins where the two meet.
void extend(KeptRows& kept, const KeptRows& later);

}  // namespace levykit::series
