#pragma once

#include <string>

#include "levykit/series/summary.hpp"

namespace levykit::io {

/// The bytes of a summary file: a line with the format's version, then JSON packed by zlib.
[[nodiscard]] std::string summary_bytes(const Summary& summary);

/// Whether a path is a regular file that starts as a summary file does.
[[nodiscard]] bool is_summary_file(const std::string& path);

/// Refuses a file that is damaged, or of a newer format.
[[nodiscard]] Summary load_summary(const std::string& path);

}  // namespace levykit::io
