#pragma once

#include <span>

#include "levykit/model/model.hpp"

namespace levykit {

/// The process Z = A X + W in several dimensions: X has independent real components, A is the matrix of loadings and
/// W is an independent Brownian motion. A jump x of component k moves Z by x times column k of A.
class VectorModel {
 public:
  using Matrix = std::vector<std::vector<double>>;  ///< By rows.

  /// A real process as one of dimension 1.
  VectorModel(const Model& model = {});
  /// `loadings` has a row per dimension and a column per component; empty, it is the identity.
  /// `covariance` is that of W at time 1; empty, it is zero.
  VectorModel(std::vector<Model> components, Matrix loadings, Matrix covariance = {});

  [[nodiscard]] std::size_t dimension() const { return loadings_.size(); }
  [[nodiscard]] const std::vector<Model>& components() const { return components_; }
  [[nodiscard]] const Matrix& loadings() const { return loadings_; }
  [[nodiscard]] const Matrix& covariance() const { return covariance_; }
  /// Whether this is its only component and nothing more. It is then saved as that component.
  [[nodiscard]] bool is_real() const;

  /// The covariance at time 1 of the whole Gaussian part: W and the components' own diffusions.
  [[nodiscard]] Matrix gaussian_covariance() const;
  /// At time 1.
  [[nodiscard]] std::vector<double> mean() const;
  /// The real process w·Z.
  [[nodiscard]] Model along(std::span<const double> weights) const;

  [[nodiscard]] Value to_value() const;
  /// Reads a real model too.
  [[nodiscard]] static VectorModel from_value(const Value& value);

 private:
  std::vector<Model> components_;
  Matrix loadings_;
  Matrix covariance_;
};

}  // namespace levykit
