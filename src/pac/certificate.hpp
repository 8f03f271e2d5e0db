#pragma once

#include "levykit/pac/learn.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {

/// Fills in the risks and the certificate of a predictor whose weights, loss, clip and norm bound are set.
/// `step` is the time that each row covers, which only a model's certificate needs.
void certify(const Sample& rows, const LearnOptions& options, const std::optional<VectorModel>& model, double step,
             Predictor& predictor);

}  // namespace levykit::pac
