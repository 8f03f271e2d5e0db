#pragma once

#include <vector>

#include "pac/loss_function.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {

/// The weights of least empirical risk among those of norm at most `norm_bound`, which may be infinite.
[[nodiscard]] std::vector<double> minimize_risk(const Sample& sample, const LossFunction& loss, double norm_bound);

}  // namespace levykit::pac
