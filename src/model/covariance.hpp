#pragma once

#include "levykit/model/vector_model.hpp"

namespace levykit::model {

/// A matrix L with L L' = covariance, which may be singular. One that is no covariance is refused.
[[nodiscard]] VectorModel::Matrix covariance_root(const VectorModel::Matrix& covariance);

}  // namespace levykit::model
