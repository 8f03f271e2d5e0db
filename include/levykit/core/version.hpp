#pragma once

namespace levykit {

[[nodiscard]] const char* version();

}  // namespace levykit
