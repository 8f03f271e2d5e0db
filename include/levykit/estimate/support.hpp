#pragma once

#include <vector>

#include "levykit/likelihood/curve.hpp"
#include "levykit/series/move_table.hpp"
#include "levykit/series/size_tail.hpp"

namespace levykit {

/// What an estimate keeps of one side of zero, to answer for any size.
struct SideSupport {
  DensityCurve curve;
  SizeTail jumps;
  SizeTail repeated;     ///< Those of the jumps that the curve leaves out, because many have just one size.
  Visibility exposure;   ///< The rate at which jumps are found, over their true rate.
  SizeTail other_moves;  ///< Closed hours, and large moves where `jumps` are not just those.
  double near = 0;       ///< The data shows the magnitudes from here,
  double far = 0;        ///< to here.

  /// The jumps that are counted where there is no curve. Those that share steps are sorted out into `repeated`.
  [[nodiscard]] const SizeTail& without_curve() const { return repeated.total() > 0 ? repeated : jumps; }

  static constexpr auto fields() {
    using S = SideSupport;
    return std::tuple{hidden_field("curve", &S::curve),
                      hidden_field("jumps", &S::jumps),
                      hidden_field("repeated", &S::repeated),
                      hidden_field("exposure", &S::exposure),
                      hidden_field("other_moves", &S::other_moves),
                      hidden_field("near", &S::near),
                      hidden_field("far", &S::far)};
  }
};

/// Clustering, as the relative variance that it adds to a rate. Large jumps may have more than others.
struct Clustering {
  std::vector<double> sizes;  ///< Increasing magnitudes from which each variance holds.
  std::vector<double> variances;
  double dispersion = 1;        ///< Of the count of all jumps.
  double shape_dispersion = 1;  ///< Of their mix of sizes.

  [[nodiscard]] double variance_at(double magnitude) const;

  static constexpr auto fields() {
    using C = Clustering;
    return std::tuple{hidden_field("sizes", &C::sizes), hidden_field("variances", &C::variances),
                      hidden_field("dispersion", &C::dispersion),
                      hidden_field("shape_dispersion", &C::shape_dispersion)};
  }
};

struct Support {
  std::vector<SideSupport> sides = std::vector<SideSupport>(2);  ///< Down, then up.
  Visibility visibility;
  Clustering clustering;
  MoveTable moves;
  double center = 0;  ///< The drift of a step that was taken off the moves.

  [[nodiscard]] const SideSupport& side(double size) const { return sides.at(size < 0 ? 0 : 1); }

  static constexpr auto fields() {
    return std::tuple{hidden_field("sides", &Support::sides), hidden_field("visibility", &Support::visibility),
                      hidden_field("clustering", &Support::clustering), hidden_field("moves", &Support::moves),
                      hidden_field("center", &Support::center)};
  }
};

}  // namespace levykit
