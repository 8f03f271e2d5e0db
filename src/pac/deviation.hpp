#pragma once

#include <span>
#include <vector>

#include "levykit/pac/bound.hpp"
#include "pac/process_norms.hpp"

namespace levykit::pac {

/// Stretches of time in which a jump y changes the functional by at most w |y|, for various w up to `weight`.
struct Exposure {
  double weight = 0;
  double time = 0;          ///< The sum of their lengths D.
  double shift_time = 0;    ///< What multiplies M(R) in the shift: the sum of D w, for levels.
  double squared_time = 0;  ///< The sum of D w^2.
};

/// The deviation lemma with large jumps set aside: fills in every term but `mean`, at the cutoff that makes
/// shift + deviation least unless `tuning` fixes it. Exposures come in order of falling weight.
[[nodiscard]] BoundTerms deviation_terms(const ProcessNorms& process, std::span<const Exposure> exposures, double delta,
                                         const BoundTuning& tuning);

}  // namespace levykit::pac
