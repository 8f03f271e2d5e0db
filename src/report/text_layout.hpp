#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "levykit/core/interval.hpp"
#include "levykit/core/warning.hpp"

namespace levykit::report {

/// A number to `digits` significant figures, with thousands separated and an exponent only where it helps.
[[nodiscard]] std::string figure(double number, int digits = 3);
[[nodiscard]] std::string percent(double fraction, int digits = 3);
/// "lower to upper".
[[nodiscard]] std::string range(const Interval& interval, int digits = 3);

inline constexpr std::size_t label_width = 12;

/// A label and its text, wrapped under the text's first column.
[[nodiscard]] std::string labelled(std::string_view label, std::string_view text, std::size_t column = label_width);
/// Rows in aligned columns; the first row is the heading.
[[nodiscard]] std::string columns(const std::vector<std::vector<std::string>>& rows);
[[nodiscard]] std::string warning_lines(std::span<const Warning> warnings);

}  // namespace levykit::report
