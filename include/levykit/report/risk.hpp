#pragma once

#include "levykit/risk/risk.hpp"

namespace levykit {

[[nodiscard]] std::string text(const Risk& risk);

}  // namespace levykit
