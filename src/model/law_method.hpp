#pragma once

#include "levykit/model/law.hpp"

namespace levykit {

/// A way to compute a law. Its arguments are finite, and its probabilities strictly between 0 and 1.
class Law::Method {
 public:
  Method() = default;
  virtual ~Method() = default;
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;

  [[nodiscard]] virtual double density(double x) const = 0;
  [[nodiscard]] virtual double cdf(double x) const = 0;
  [[nodiscard]] virtual double quantile(double probability) const = 0;
  [[nodiscard]] virtual double expected_excess(Side side, double x) const = 0;
  [[nodiscard]] virtual double error() const = 0;
};

namespace model {

/// The law of the model's increment less its straight line, by Fourier inversion.
[[nodiscard]] std::unique_ptr<const Law::Method> fourier_law(const Model& model, double time);

/// The law of a Poisson sum of listed sizes, value by value, plus an independent variable of the law `rest` if that is
/// not null. The result is null if there are too many values.
[[nodiscard]] std::unique_ptr<const Law::Method> discrete_law(const std::vector<Model::Atom>& atoms, double time,
                                                              std::shared_ptr<const Law::Method> rest = {});

}  // namespace model
}  // namespace levykit
