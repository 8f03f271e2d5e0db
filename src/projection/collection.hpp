#pragma once

#include "levykit/projection/projection.hpp"
#include "projection/nodes.hpp"

namespace levykit::projection {

/// The models that some options ask for, on a window.
class Collection {
 public:
  /// `jump_count` sets how far the default numbers of cells go.
  Collection(const Window& window, const ProjectionOptions& options, double jump_count, const Visibility& visibility,
             std::span<const double> breaks = {});

  /// Every model's sums, from the weights in `sides`.
  [[nodiscard]] std::vector<ModelScore> scores() const;
  /// A result with one model's basis and coefficients.
  [[nodiscard]] Projection fit(const ModelScore& model) const;

  std::vector<Nodes> sides;

 private:
  BasisKind kind_;
  std::string reference_;
  std::vector<int> cell_counts_;
  int least_degree_;
  int most_degree_;
};

}  // namespace levykit::projection
