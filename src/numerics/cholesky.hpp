#pragma once

#include <span>
#include <vector>

namespace levykit::numerics {

/// The factor L of a symmetric positive definite matrix A = L Lᵀ.
class Cholesky {
 public:
  /// False if the matrix is not positive definite to working precision.
  [[nodiscard]] bool factor(std::span<const double> matrix, std::size_t size);

  /// b becomes A⁻¹ b.
  void solve(std::span<double> b) const;
  [[nodiscard]] double log_determinant() const;
  /// L⁻¹, row by row. Its rows are orthonormal under A, and bᵀ A⁻¹ b is the squared length of L⁻¹ b.
  [[nodiscard]] std::vector<double> inverse_factor() const;
  [[nodiscard]] std::vector<double> inverse() const;

 private:
  std::vector<double> lower_;
  std::size_t size_ = 0;
};

}  // namespace levykit::numerics
