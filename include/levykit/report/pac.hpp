#pragma once

#include <string>

#include "levykit/pac/bound.hpp"
#include "levykit/pac/learn.hpp"
#include "levykit/pac/quantities.hpp"

namespace levykit {

[[nodiscard]] std::string text(const Bound& bound);
[[nodiscard]] std::string text(const Quantities& quantities);
[[nodiscard]] std::string text(const Predictor& predictor);

}  // namespace levykit
