#pragma once

#include "levykit/pac/quantities.hpp"
#include "pac/process_norms.hpp"

// Equation numbers are those of Zhang & Tao (2010).

namespace levykit::pac {

struct Roots {
  std::optional<double> first;
  std::optional<double> last;
};

/// (23): the sizes C with V(C)/C² = c/t.
[[nodiscard]] Roots h_roots(const ProcessNorms& process, double c, double time);

/// (26); none without jumps.
[[nodiscard]] std::optional<double> c0_of(const ProcessNorms& process, double time);

/// K and A of (16) and (17); infinite where no constant serves.
struct TailConstants {
  double k = 0;
  double a = 0;
  bool are_proved = false;
};

[[nodiscard]] TailConstants local_constants(const ProcessNorms& process, double size);
[[nodiscard]] TailConstants global_constants(const ProcessNorms& process);

[[nodiscard]] std::vector<Assumption> assumptions_of(const ProcessNorms& process, const TailConstants& global);

}  // namespace levykit::pac
