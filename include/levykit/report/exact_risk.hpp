#pragma once

#include <string>

#include "levykit/projection/exact_risk.hpp"

namespace levykit {

[[nodiscard]] std::string text(const ExactRisk& risk);

}  // namespace levykit
