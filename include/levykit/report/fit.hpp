#pragma once

#include "levykit/fit/fit.hpp"

namespace levykit {

[[nodiscard]] std::string text(const Fit& fit);

}  // namespace levykit
