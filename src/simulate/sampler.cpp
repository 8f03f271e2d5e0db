#include "levykit/simulate/sampler.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "simulate/jump_sizes.hpp"
#include "simulate/term_samplers.hpp"

namespace levykit {

struct IncrementSampler::Plan {
  double shift = 0;
  double deviation = 0;
  std::vector<simulation::PartSampler> parts;
};

IncrementSampler::IncrementSampler(const Model& model, double step) {
  require(step > 0 && step < Model::unbounded, "`--step` is {}; it must be positive and finite", step);
  Plan plan{.deviation = model.sigma() * std::sqrt(step)};
  for (const Model& term : model.terms()) {
    plan.shift += step * term.parts().front().location();
    std::ranges::move(simulation::jump_samplers(term, step), std::back_inserter(plan.parts));
  }
  plan_ = std::make_shared<const Plan>(std::move(plan));
}

void IncrementSampler::fill(Seed seed, std::span<double> increments) const {
  numerics::RandomStream random(seed.seed, seed.stream);
  const double shift = plan_->shift;
  const double deviation = plan_->deviation;
  for (std::size_t done = 0; done < increments.size(); done += simulation::run_length) {
    const auto run = increments.subspan(done, std::min(simulation::run_length, increments.size() - done));
    if (deviation > 0) {
      random.fill_normal(run);
      for (double& increment : run) increment = shift + deviation * increment;
    } else {
      std::ranges::fill(run, shift);
    }
    for (const auto& part : plan_->parts) part.add(random, run);
  }
}

std::string IncrementSampler::method() const { return error() > 0 ? "inversion" : "exact"; }

double IncrementSampler::error() const {
  double sum = 0;
  for (const auto& part : plan_->parts) sum += part.error;
  return sum;
}

struct JumpSampler::Plan : simulation::JumpSizes {
  using JumpSizes::JumpSizes;
};

JumpSampler::JumpSampler(const Model& model, double low, double high) {
  require(low >= 0 && low < high, "jumps from size {} to {} were asked for; the sizes must increase from 0 or more",
          low, high);
  require(std::isfinite(model.moment(0, low, high)),
          "the model has infinitely many small jumps; give `--above` a size");
  plan_ = std::make_shared<const Plan>(model, low, high);
}

double JumpSampler::rate() const { return plan_->rate(); }

void JumpSampler::fill(Seed seed, std::span<double> sizes) const {
  require(sizes.empty() || rate() > 0, "the model has no jumps of these sizes");
  numerics::RandomStream random(seed.seed, seed.stream);
  plan_->fill(random, sizes);
}

std::vector<double> JumpSampler::sizes(Seed seed, double duration) const {
  constexpr double most_jumps = 1e9;
  require(duration >= 0 && rate() * duration <= most_jumps,
          "a duration of {} holds {:.3g} jumps; it may hold from 0 to {:g}", duration, rate() * duration, most_jumps);
  numerics::RandomStream random(seed.seed, seed.stream);
  std::vector<double> sizes(random.poisson(rate() * duration));
  plan_->fill(random, sizes);
  return sizes;
}

}  // namespace levykit
