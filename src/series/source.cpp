#include "levykit/series/source.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace levykit {

std::string Source::place(std::int64_t line) const {
  const auto reached = static_cast<std::size_t>(std::ranges::lower_bound(lines_before, line) - lines_before.begin());
  const char* unit = has_lines ? "line" : "row";
  if (reached == 0 || reached > files.size()) return fmt::format("{} {}", unit, line);
  return fmt::format("{} {} of {}", unit, line - lines_before[reached - 1], files[reached - 1]);
}

}  // namespace levykit
