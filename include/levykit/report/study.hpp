#pragma once

#include <string>

#include "levykit/study/study.hpp"

namespace levykit {

[[nodiscard]] std::string text(const Study& study);

}  // namespace levykit
