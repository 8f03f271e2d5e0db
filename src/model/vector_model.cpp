#include "levykit/model/vector_model.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "levykit/core/convert.hpp"
#include "model/covariance.hpp"
#include "model/terms.hpp"

namespace levykit {
namespace {

constexpr std::size_t most_dimensions = 2000;

void check_matrix(const VectorModel::Matrix& matrix, std::size_t columns, const char* name, const char* column) {
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    require(matrix[i].size() == columns, "row {} of the {} has {} numbers; it needs one for each of {} {}", i + 1, name,
            matrix[i].size(), columns, column);
    require(std::ranges::all_of(matrix[i], [](double x) { return std::isfinite(x); }),
            "row {} of the {} has a number that is not finite", i + 1, name);
  }
}

}  // namespace

VectorModel::VectorModel(const Model& model) : components_{model}, loadings_{{1.0}}, covariance_{{0.0}} {}

VectorModel::VectorModel(std::vector<Model> components, Matrix loadings, Matrix covariance)
    : components_(std::move(components)), loadings_(std::move(loadings)), covariance_(std::move(covariance)) {
  require(std::max({components_.size(), loadings_.size(), covariance_.size()}) <= most_dimensions,
          "a vector process may have at most {} dimensions and components", most_dimensions);
  if (loadings_.empty()) {
    loadings_.assign(components_.empty() ? covariance_.size() : components_.size(),
                     std::vector(components_.size(), 0.0));
    for (std::size_t k = 0; k < components_.size(); ++k) loadings_[k][k] = 1;
  }
  require(dimension() > 0, "a vector process needs components or a covariance");
  check_matrix(loadings_, components_.size(), "loadings", "components");
  if (covariance_.empty()) {
    covariance_.assign(dimension(), std::vector(dimension(), 0.0));
    return;
  }
  require(covariance_.size() == dimension(), "the covariance has {} rows; it needs one for each of {} dimensions",
          covariance_.size(), dimension());
  check_matrix(covariance_, dimension(), "covariance", "dimensions");
  std::ignore = model::covariance_root(covariance_);
}

VectorModel::Matrix VectorModel::gaussian_covariance() const {
  Matrix whole = covariance_;
  for (std::size_t k = 0; k < components_.size(); ++k) {
    const double variance = components_[k].sigma() * components_[k].sigma();
    for (std::size_t i = 0; i < dimension(); ++i)
      for (std::size_t j = 0; j < dimension(); ++j) whole[i][j] += loadings_[i][k] * loadings_[j][k] * variance;
  }
  return whole;
}

std::vector<double> VectorModel::mean() const {
  std::vector<double> means(dimension());
  for (std::size_t k = 0; k < components_.size(); ++k)
    for (std::size_t i = 0; i < dimension(); ++i)
      if (loadings_[i][k] != 0) means[i] += loadings_[i][k] * components_[k].mean();
  return means;
}

Model VectorModel::along(std::span<const double> weights) const {
  require(weights.size() == dimension(), "there are {} weights; the process needs one for each of {} dimensions",
          weights.size(), dimension());
  double variance = 0;
  for (std::size_t i = 0; i < dimension(); ++i)
    for (std::size_t j = 0; j < dimension(); ++j) variance += weights[i] * covariance_[i][j] * weights[j];
  std::optional<Model> sum;
  if (variance > 0) sum = Model("brownian", {{"sigma", std::sqrt(variance)}});
  for (std::size_t k = 0; k < components_.size(); ++k) {
    double factor = 0;
    for (std::size_t i = 0; i < dimension(); ++i) factor += weights[i] * loadings_[i][k];
    if (factor == 0) continue;
    const Model term = factor == 1 ? components_[k] : components_[k].scaled(factor);
    sum = sum ? *sum + term : term;
  }
  return sum.value_or(Model());
}

bool VectorModel::is_real() const { return loadings_ == Matrix{{1.0}} && covariance_ == Matrix{{0.0}}; }

Value VectorModel::to_value() const {
  if (is_real()) return components_.front().to_value();
  const Value::Object parameters{{"components", levykit::to_value(components_)},
                                 {"loadings", levykit::to_value(loadings_)},
                                 {"covariance", levykit::to_value(covariance_)}};
  return {Value::Object{{"format", {model::model_format}}, {"family", {"vector"}}, {"parameters", {parameters}}}};
}

VectorModel VectorModel::from_value(const Value& value) {
  const Value* family = value.find("family");
  if (family == nullptr || family->as_text("the model's family") != "vector") return Model::from_value(value);
  model::check_format(value);
  const Value& parameters = value.at("parameters", "the model");
  const auto matrix = [&](const char* name) {
    const Value* rows = parameters.find(name);
    return rows != nullptr ? levykit::from_value<Matrix>(*rows, name) : Matrix{};
  };
  return {levykit::from_value<std::vector<Model>>(parameters.at("components", "vector"), "components"),
          matrix("loadings"), matrix("covariance")};
}

}  // namespace levykit
