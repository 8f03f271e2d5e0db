#pragma once

#include "model/measure.hpp"

// The measures that are lists of numbers. Each function checks its input.
namespace levykit::model {

[[nodiscard]] std::shared_ptr<const Measure> atom_measure(std::vector<double> sizes, std::vector<double> rates);

[[nodiscard]] std::shared_ptr<const Measure> tabulated_measure(TabulatedSide down, TabulatedSide up);
[[nodiscard]] std::shared_ptr<const Measure> read_tabulated_measure(const Value& parameters);

/// Polynomial pieces that follow a function.
[[nodiscard]] std::shared_ptr<const Measure> sampled_measure(const std::function<double(double)>& density, double low,
                                                             double high);
[[nodiscard]] std::shared_ptr<const Measure> read_sampled_measure(const Value& parameters);

}  // namespace levykit::model
