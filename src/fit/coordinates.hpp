#pragma once

#include "fit/sample.hpp"
#include "levykit/model/model.hpp"

namespace levykit::fitting {

using Point = std::vector<double>;

struct JumpShape;

/// A family in unbounded coordinates, each point of which is a valid model in standard units.
///
/// After the shape of the jumps come their intensity, the diffusion and the location, where those are fitted. Intensity
/// and location are what the data shows most directly: the rate of events, or the modulus and phase of the
/// characteristic function at a fixed frequency. They stay put as a family nears its normal, Cauchy or stable limit.
class Coordinates {
 public:
  Coordinates(const std::string& family, const Sample& sample, bool diffusion);

  [[nodiscard]] std::size_t size() const { return shape_size_ + has_jumps_ + has_sigma_ + has_location_; }
  [[nodiscard]] Model model_at(std::span<const double> point) const;
  [[nodiscard]] std::vector<Point> starts() const;
  /// The parameters that the fit sets, in the model's order.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::string family_;
  const Sample& sample_;
  const JumpShape& shape_;
  std::size_t shape_size_;
  bool has_jumps_;
  bool has_sigma_;
  bool has_location_;
};

/// Whether the family has jumps of one sign only. An unknown family is refused.
[[nodiscard]] bool is_one_sided(const std::string& family);

}  // namespace levykit::fitting
