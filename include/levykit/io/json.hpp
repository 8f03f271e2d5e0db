#pragma once

#include <string>
#include <string_view>

#include "levykit/core/value.hpp"

namespace levykit::io {

/// JSON has no infinity, so it is written as the text "inf" or "-inf"; NaN is null. Numbers read back exactly.
[[nodiscard]] std::string to_json(const Value& value);

/// `name` is the file that errors name.
[[nodiscard]] Value parse_json(std::string_view text, std::string_view name);

}  // namespace levykit::io
