#pragma once

#include <functional>
#include <optional>

namespace levykit::numerics {

/// The size at which a falling function of the size meets a positive `level`; none if it never comes up to it.
[[nodiscard]] std::optional<double> size_at_level(const std::function<double(double)>& falling, double level);

}  // namespace levykit::numerics
