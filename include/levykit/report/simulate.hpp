#pragma once

#include "levykit/simulate/simulate.hpp"

namespace levykit {

[[nodiscard]] std::string text(const Simulation& simulation);

}  // namespace levykit
