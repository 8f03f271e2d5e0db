#include "pac/process_norms.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "core/require.hpp"
#include "numerics/size_at_level.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {
namespace {

double top_eigenvalue(const VectorModel::Matrix& covariance, std::size_t dimensions) {
  if (dimensions == 1) return covariance[0][0];
  const auto size = static_cast<Eigen::Index>(dimensions);
  const Eigen::MatrixXd matrix =
      Eigen::MatrixXd::NullaryExpr(size, size, [&](Eigen::Index i, Eigen::Index j) { return covariance[i][j]; });
  return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(matrix, Eigen::EigenvaluesOnly).eigenvalues()[size - 1];
}

/// The norm of a component's loadings on the first `dimensions` coordinates.
double loading_norm(const VectorModel& model, std::size_t component, std::size_t dimensions) {
  double norm = 0;
  for (std::size_t i = 0; i < dimensions; ++i) norm = std::hypot(norm, model.loadings()[i][component]);
  return norm;
}

ProcessNorms scaled_jumps(const VectorModel& model, const std::function<double(std::size_t)>& scale_of) {
  ProcessNorms norms;
  for (std::size_t k = 0; k < model.components().size(); ++k) {
    const Model& component = model.components()[k];
    const double scale = scale_of(k);
    if (scale == 0 || component.largest_jump() == 0) continue;
    require(std::isfinite(component.mean()),
            "the process {} has no mean (its tail index is {:.3g}, and must be above 1), so the expected loss that "
            "these bounds are about is infinite; `levykit learn` certifies a clipped loss, which needs no mean",
            component.description(), std::min(component.tail_index(Side::down), component.tail_index(Side::up)));
    const Model scaled = scale == 1 ? component : component.scaled(scale);
    norms.jumps = norms.has_jumps() ? norms.jumps + scaled : scaled;
    norms.symmetric = norms.symmetric && component.is_symmetric();
  }
  return norms;
}

}  // namespace

double ProcessNorms::mean_norm_bound(double time) const {
  if (time == 0) return 0;
  const double k = symmetric ? 1 : 2;
  const auto size = numerics::size_at_level(
      [&](double c) { return (gaussian_trace + small_variance(c)) / (c * c) + tail_rate(c); }, 1 / (k * k * time));
  if (!size) return k * time * large_mean(0) + std::sqrt(time * gaussian_trace);
  const double c = *size;
  return c / (2 * k) +
         k * time * ((gaussian_trace + small_variance(c)) / (2 * c) + large_mean(c) - c * tail_rate(c) / 2);
}

ProcessNorms norms_of(const VectorModel& model, std::size_t dimensions) {
  ProcessNorms norms = scaled_jumps(model, [&](std::size_t k) { return loading_norm(model, k, dimensions); });
  const VectorModel::Matrix covariance = model.gaussian_covariance();
  for (std::size_t i = 0; i < dimensions; ++i) norms.gaussian_trace += covariance[i][i];
  norms.gaussian_top = top_eigenvalue(covariance, dimensions);
  const std::vector<double> mean = model.mean();
  norms.mean = norm_of(std::span(mean).first(dimensions));
  return norms;
}

ProcessNorms residual_norms(const VectorModel& model, double norm_bound) {
  const std::size_t features = model.dimension() - 1;
  ProcessNorms norms = scaled_jumps(model, [&](std::size_t k) {
    return std::abs(model.loadings()[features][k]) + norm_bound * loading_norm(model, k, features);
  });
  // Each term of Var(y - w.x) at its largest; with one feature, the maximum itself.
  const VectorModel::Matrix covariance = model.gaussian_covariance();
  norms.gaussian_top = covariance[features][features] +
                       2 * norm_bound * norm_of(std::span(covariance[features]).first(features)) +
                       norm_bound * norm_bound * top_eigenvalue(covariance, features);
  norms.gaussian_trace = norms.gaussian_top;
  return norms;
}

std::optional<Model> as_real(const VectorModel& model) {
  if (model.dimension() != 1) return {};
  return model.is_real() ? model.components().front() : model.along(std::array{1.0});
}

std::string describe(const VectorModel& model) {
  if (const auto real = as_real(model)) return real->description();
  return fmt::format("a process in {} dimensions with {} independent component{}", model.dimension(),
                     model.components().size(), model.components().size() == 1 ? "" : "s");
}

}  // namespace levykit::pac
