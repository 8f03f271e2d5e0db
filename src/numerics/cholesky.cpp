#include "numerics/cholesky.hpp"

#include <Eigen/Cholesky>

#include "numerics/kernels.hpp"

namespace levykit::numerics {
namespace {

using Matrix = Eigen::Map<Eigen::MatrixXd>;
using ConstMatrix = Eigen::Map<const Eigen::MatrixXd>;

}  // namespace

bool Cholesky::factor(std::span<const double> matrix, std::size_t size) {
  lower_.assign(matrix.begin(), matrix.end());
  size_ = size;
  Matrix lower(lower_.data(), size, size);
  const Eigen::LLT<Eigen::Ref<Eigen::MatrixXd>> in_place(lower);
  return in_place.info() == Eigen::Success && lower.diagonal().allFinite();
}

void Cholesky::solve(std::span<double> b) const {
  const ConstMatrix lower(lower_.data(), size_, size_);
  Eigen::Map<Eigen::VectorXd> x(b.data(), size_);
  lower.triangularView<Eigen::Lower>().solveInPlace(x);
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(x);
}

double Cholesky::log_determinant() const {
  std::vector<double> diagonal(size_);
  for (std::size_t i = 0; i < size_; ++i) diagonal[i] = lower_[i * (size_ + 1)];
  log_in_place(diagonal);
  return 2 * extent_of(diagonal).sum;
}

std::vector<double> Cholesky::inverse_factor() const {
  // Row i of L⁻¹ solves Lᵀ x = e_i, and ends at entry i.
  const ConstMatrix lower(lower_.data(), size_, size_);
  std::vector<double> rows(size_ * size_);
  for (std::size_t i = 0; i < size_; ++i) {
    Eigen::Map<Eigen::VectorXd> row(rows.data() + i * size_, i + 1);
    row[i] = 1;
    lower.topLeftCorner(i + 1, i + 1).transpose().triangularView<Eigen::Upper>().solveInPlace(row);
  }
  return rows;
}

std::vector<double> Cholesky::inverse() const {
  std::vector<double> inverse(size_ * size_);
  for (std::size_t i = 0; i < size_; ++i) {
    inverse[i * (size_ + 1)] = 1;
    solve({inverse.data() + i * size_, size_});
  }
  return inverse;
}

}  // namespace levykit::numerics
