#pragma once

#include "levykit/likelihood/curve.hpp"
#include "levykit/series/size_tail.hpp"
#include "levykit/series/window.hpp"

namespace levykit {

/// The jumps on one side, as the Poisson likelihood takes them.
struct SideJumps {
  const SizeTail& tail;
  SideWindow window;
  bool bounded = false;  ///< Nothing is known outside the window. Otherwise no jump came just beyond it.
  double duration = 0;
  const Visibility& visibility;
  double rounding = 0;
  double dispersion =
      1;  ///< Counts vary this many times as much as Poisson's, apart from a factor common to all sizes.
};

/// The penalized log-spline: a tempered stable density times smooth terms, steps and bumps, averaged over their
/// penalties and places by Laplace's evidence. No theorem of either paper covers it.
[[nodiscard]] DensityCurve fit_log_spline(const SideJumps& jumps);

/// The tempered stable part alone, as a quick first look.
[[nodiscard]] DensityCurve fit_tempered_stable(const SideJumps& jumps);

}  // namespace levykit
