#pragma once

#include <string>

#include "levykit/series/observations.hpp"

namespace levykit {

/// The lines of a summary that say what was read, how, and what was left out.
[[nodiscard]] std::string audit_lines(const Input& input);

/// The same for a job that has no `Input`.
[[nodiscard]] std::string audit_lines(const Source& source);

}  // namespace levykit
