#pragma once

#include "levykit/model/model.hpp"
#include "numerics/random.hpp"

namespace levykit::simulation {

/// The most increments that are drawn at once, so that they and their scratch space stay in the first cache.
inline constexpr std::size_t run_length = 1024;

/// Adds independent draws of one part of an increment to at most `run_length` sums.
struct PartSampler {
  std::function<void(numerics::RandomStream&, std::span<double>)> add;
  double error = 0;  ///< 0 if exact.
};

/// The parts whose sum is the jump process of a model with one term, without its diffusion and straight line.
[[nodiscard]] std::vector<PartSampler> jump_samplers(const Model& term, double step);

}  // namespace levykit::simulation
