#include "model/covariance.hpp"

#include <Eigen/Cholesky>

#include "core/require.hpp"

namespace levykit::model {

// Correlations are factorized, so that the test for a covariance does not depend on each coordinate's unit.
VectorModel::Matrix covariance_root(const VectorModel::Matrix& covariance) {
  const std::size_t size = covariance.size();
  const auto unit = [&](std::size_t i) { return covariance[i][i] > 0 ? std::sqrt(covariance[i][i]) : 1e-100; };
  Eigen::MatrixXd correlation(size, size);
  for (std::size_t i = 0; i < size; ++i)
    for (std::size_t j = 0; j < size; ++j) correlation(i, j) = covariance[i][j] / unit(i) / unit(j);
  const Eigen::LDLT<Eigen::MatrixXd> factors(correlation);
  Eigen::MatrixXd root = factors.matrixL();
  for (std::size_t j = 0; j < size; ++j) root.col(j) *= std::sqrt(std::max(0.0, factors.vectorD()(j)));
  root = factors.transpositionsP().transpose() * root;
  VectorModel::Matrix rows(size, std::vector<double>(size));
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      require(std::abs(root.row(i).dot(root.row(j)) - correlation(i, j)) < 1e-9,
              "the covariance must be symmetric and positive semidefinite");
      rows[i][j] = root(i, j) * unit(i);
    }
  }
  return rows;
}

}  // namespace levykit::model
