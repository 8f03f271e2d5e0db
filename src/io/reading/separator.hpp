#pragma once

#include "io/reading/layout.hpp"

namespace levykit::io {

/// The separator that `--separator` names, else the one under which most of `text` reads as numbers and dates.
[[nodiscard]] Separator separator_of(std::string_view text, const std::string& name, const ReadOptions& options);

/// The mark that `--decimal` names, if it is given.
[[nodiscard]] std::optional<char> decimal_of(const ReadOptions& options);

[[nodiscard]] std::string description_of(Separator separator);

}  // namespace levykit::io
