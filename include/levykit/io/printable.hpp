#pragma once

#include <string>
#include <string_view>

namespace levykit::io {

/// `text` with control characters and bytes that are not UTF-8 written as \xNN, so that a terminal shows it and does
/// not obey it. Past `longest` bytes it is cut short with "...".
[[nodiscard]] std::string printable(std::string_view text, std::size_t longest = std::string::npos);

}  // namespace levykit::io
