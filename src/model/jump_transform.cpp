#include "model/jump_transform.hpp"

#include <algorithm>

namespace levykit::model {

JumpTransform::JumpTransform(const Panels& panels, bool compensated)
    : panels_(panels), compensated_(compensated), edges_(panels.edges().size()) {
  const std::vector<double>& sizes = panels.edges();
  double factorial = 1;
  for (std::size_t k = 1; k <= taylor_terms && std::isfinite(panels.shape().head_index); ++k) {
    factorial *= k;
    if (k > 1 || !compensated)
      edges_[0].taylor[k] = panels.density(sizes[0]) * sizes[0] / (k - panels.shape().head_index) / factorial;
  }
  for (std::size_t j = 0; j + 1 < sizes.size(); ++j) {
    Edge& edge = edges_[j];
    auto& taylor = edges_[j + 1].taylor;
    double shrink = 1;
    for (std::size_t k = 1; k <= taylor_terms; ++k) taylor[k] = edge.taylor[k] * (shrink *= sizes[j] / sizes[j + 1]);
    const auto nodes = numerics::nodes_between(sizes[j], sizes[j + 1]);
    numerics::Legendre<double> values;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      values[i] = panels.density(nodes[i]);
      double term = values[i] * numerics::gauss_rule().weights[i] * (sizes[j + 1] - sizes[j]) / 2;
      for (std::size_t k = 1; k <= taylor_terms; ++k) taylor[k] += term *= nodes[i] / sizes[j + 1] / k;
    }
    edge.peak_above = std::ranges::max(values);
    edge.coefficients = numerics::legendre_coefficients(values);
    edge.degree = values.size() - 1;
    while (edge.degree > 1 && std::abs(edge.coefficients[edge.degree]) <= 2e-14 * edge.peak_above) --edge.degree;
  }
  edges_.back().mass_above = panels.moment(0, sizes.back(), infinity);
  for (std::size_t j = sizes.size() - 1; j-- > 0;) {
    edges_[j].mass_above = edges_[j + 1].mass_above + edges_[j].coefficients[0] * (sizes[j + 1] - sizes[j]);
    edges_[j].peak_above = std::max(edges_[j].peak_above, edges_[j + 1].peak_above);
  }
}

std::complex<double> JumpTransform::at(double u) const {
  const std::vector<double>& sizes = panels_.edges();
  // The series covers every panel that starts below 1/(2u), and so ends below 1/u.
  const std::size_t split = std::lower_bound(sizes.begin(), sizes.end() - 1, 0.5 / u) - sizes.begin();
  const Edge& edge = edges_[split];
  const double reach = std::min(u * sizes[split], 1.0);
  double even = 0;
  double odd = 0;
  for (std::size_t k = taylor_terms; k >= 2; k -= 2) {
    even = (edge.taylor[k] - even) * reach * reach;
    if (k > 2) odd = (edge.taylor[k - 1] - odd) * reach * reach;
  }
  const double size = sizes[split];
  const double linear = !compensated_ ? reach * edge.taylor[1]
                        : size < 1    ? -u * panels_.moment(1, size, 1)
                                      : u * panels_.moment(1, 1, size);
  std::complex<double> sum(-even - edge.mass_above, linear - odd * reach);
  const double negligible = 1e-17 * std::abs(sum.real());
  for (std::size_t j = split; j + 1 < sizes.size(); ++j) {
    if (std::min(edges_[j].mass_above, edges_[j].peak_above / u) < negligible) break;
    const double half = (sizes[j + 1] - sizes[j]) / 2;
    sum += std::polar(half, u * (sizes[j] + half)) *
           numerics::fourier_integral(edges_[j].coefficients, u * half, edges_[j].degree + 1);
  }
  return sum;
}

}  // namespace levykit::model
