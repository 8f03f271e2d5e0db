#pragma once

#include "levykit/model/model.hpp"
#include "levykit/projection/projection.hpp"

// Equation numbers are those of Figueroa-López & Houdré (2006). Norms are those of the reference measure.

namespace levykit {

/// Where and with which functions a known process's density is projected.
struct BasisOptions {
  std::optional<std::array<double, 2>> window;
  BasisKind basis = BasisKind::polynomial;
  std::optional<int> degree;
  std::optional<Partition> partition;
  std::optional<std::string> reference;

  [[nodiscard]] ProjectionOptions projection() const {
    return {.basis = basis, .degree = degree, .partition = partition, .reference = reference};
  }

  static constexpr auto fields() {
    using B = BasisOptions;
    return std::tuple{
        field("window", &B::window, "The lowest and highest size; by default the bulk of the jumps on one side"),
        field("basis", &B::basis, "Piecewise polynomials, continuous splines or waves"),
        field("degree", &B::degree, "Of the polynomials or splines; by default several"),
        field("partition", &B::partition,
              "Cells of equal width, or of equal ratio (the default, unless the window reaches 0)"),
        field("reference", &B::reference,
              "lebesgue, or power:Q for |x|^-Q dx; by default power:1 on log cells, else lebesgue")};
  }
};

struct ExactRiskOptions {
  std::optional<double> duration;
  BasisOptions basis;
  int max_cells = 16;

  static constexpr auto fields() {
    using E = ExactRiskOptions;
    return std::tuple{
        field("duration", &E::duration, "The time observed; by default that of 1,000 jumps in the window"),
        field("basis", &E::basis, "The functions"),
        field("max_cells", &E::max_cells, "Take every number of cells from 1 to this")};
  }
};

struct ModelRisk {
  int cells = 0;
  int degree = 0;
  int dimension = 0;
  double sup = 0;
  double squared_bias = 0;
  double variance = 0;
  double variance_bound = 0;
  double risk = 0;

  static constexpr auto fields() {
    using M = ModelRisk;
    return std::tuple{
        field("cells", &M::cells, "Cells on each side"),
        field("degree", &M::degree, "Degree"),
        field("dimension", &M::dimension, "d, the number of basis functions"),
        field("sup", &M::sup, "D_m (4.4)"),
        field("squared_bias", &M::squared_bias, "The squared distance from the density to its projection"),
        field("variance", &M::variance, "The estimate's mean squared distance from that projection (2.13)"),
        field("variance_bound", &M::variance_bound, "Its bound (2.15)"),
        field("risk", &M::risk, "Their sum (2.14)")};
  }
};

struct ExactRisk {
  int format = 1;
  std::string model;
  double duration = 0;
  double expected_jumps = 0;
  double squared_norm = 0;
  double largest_density = 0;
  ModelRisk oracle;
  std::vector<ModelRisk> models;
  Projection projection;

  static constexpr auto fields() {
    using E = ExactRisk;
    return std::tuple{field("format", &E::format, "The version of this layout"),
                      field("model", &E::model, "The process"),
                      field("duration", &E::duration, "The time observed"),
                      field("expected_jumps", &E::expected_jumps, "In the window, during that time"),
                      field("squared_norm", &E::squared_norm, "Of the density against the reference measure"),
                      field("largest_density", &E::largest_density, "Its supremum on the window"),
                      field("oracle", &E::oracle, "The model of least risk (4.1)"),
                      field("models", &E::models, "Every model"),
                      field("projection", &E::projection, "The true density's projection on the oracle model (2.9)")};
  }
};

/// The risk of the projection estimate in each model, for a known process whose jumps are seen exactly.
[[nodiscard]] ExactRisk exact_risk(const Model& model, const ExactRiskOptions& options = {});

}  // namespace levykit
