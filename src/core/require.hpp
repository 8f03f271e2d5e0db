#pragma once

#include <fmt/core.h>

#include "levykit/core/error.hpp"

namespace levykit {

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  throw InputError(fmt::format(message, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> message, Arguments&&... arguments) {
  if (!holds) [[unlikely]]
    refuse(message, std::forward<Arguments>(arguments)...);
}

}  // namespace levykit
