#include "simulate/term_samplers.hpp"

#include <algorithm>
#include <numbers>

#include "core/require.hpp"
#include "model/closed_forms.hpp"
#include "numerics/kernels.hpp"
#include "simulate/jump_sizes.hpp"
#include "simulate/quantile_table.hpp"

namespace levykit::simulation {
namespace {

using numerics::RandomStream;
using std::numbers::pi;
using Sums = std::span<double>;
using Parts = std::vector<PartSampler>;

// Jumps per step beyond which another method is faster than drawing each of them.
constexpr double most_before_closed_sum = 12;
constexpr double most_before_inversion = 300;

struct Scratch {
  alignas(64) std::array<double, run_length> numbers;
  Sums first(std::size_t count) { return {numbers.data(), count}; }
};

/// Adds shift + scale X, where `fill` draws X.
template <class Fill>
PartSampler affine(double shift, double scale, const Fill& fill) {
  return {[=](RandomStream& random, Sums sums) {
    Scratch draws;
    fill(random, draws.first(sums.size()));
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += shift + scale * draws.numbers[i];
  }};
}

/// Brownian motion with drift, at a random time that `fill` draws.
template <class Fill>
PartSampler subordinated(double drift, double variance, Fill fill) {
  return affine(0, 1, [=, sigma = std::sqrt(variance)](RandomStream& random, Sums draws) {
    fill(random, draws);
    random.subordinate(drift, sigma, draws);
  });
}

/// Draws the number of jumps in all the steps together, and gives each jump a step at random.
template <class Fill>
PartSampler compound_poisson(double jumps_per_step, const Fill& fill_sizes) {
  return {[=](RandomStream& random, Sums sums) {
    Scratch sizes;
    Scratch places;
    const auto steps = static_cast<double>(sums.size());
    for (std::size_t left = random.poisson(jumps_per_step * steps); left > 0;) {
      const std::size_t count = std::min(left, run_length);
      fill_sizes(random, sizes.first(count));
      random.fill_uniform(places.first(count));
      for (std::size_t i = 0; i < count; ++i) sums[static_cast<int>(places.numbers[i] * steps)] += sizes.numbers[i];
      left -= count;
    }
  }};
}

/// Draws each step's number of jumps, and `sum_of(random, count)` their sum.
template <class Sum>
PartSampler poisson_sum(double jumps_per_step, Sum sum_of) {
  require(jumps_per_step < 1e12, "a step has {:.3g} jumps on average; the limit is 1e12", jumps_per_step);
  return {[=](RandomStream& random, Sums sums) {
    for (double& sum : sums)
      if (const std::int64_t count = random.poisson(jumps_per_step); count > 0)
        sum += sum_of(random, static_cast<double>(count));
  }};
}

PartSampler inversion(const Model& term, double step) {
  const Model jumps = model::jumps_alone(term);
  const auto table = std::make_shared<const QuantileTable>(Law(jumps, step));
  PartSampler part = affine(0, 1, [table](RandomStream& random, Sums draws) {
    random.fill_uniform(draws);
    for (double& draw : draws) draw = table->at(draw);
  });
  part.error = table->error();
  return part;
}

/// The scale of the stable law whose Lévy density has this weight, both sides together.
double stable_scale(double index, double weight) {
  return index == 1 ? pi / 2 * weight : std::pow(-weight * std::tgamma(-index) * std::cos(pi / 2 * index), 1 / index);
}

PartSampler stable(double index, double down, double up) {
  const double scale = stable_scale(index, down + up);
  const double shift = index == 1 ? (up - down) * (std::log(scale) + 1 - std::numbers::egamma) : 0;
  return affine(shift, scale, [index, skew = (up - down) / (up + down)](RandomStream& random, Sums draws) {
    random.fill_stable(index, skew, draws);
  });
}

/// A positive stable draw X, kept with probability exp(-decay X), is tempered stable (Baeumer & Meerschaert 2010).
PartSampler tilted_stable(double sign, double index, double weight, double decay) {
  const double scale = stable_scale(index, weight);
  return affine(0, sign * scale, [index, tilt = decay * scale](RandomStream& random, Sums draws) {
    Scratch stables;
    Scratch waits;
    for (std::size_t done = 0; done < draws.size();) {
      const std::size_t count = std::min(run_length, draws.size() - done + 31) / 32 * 32;
      random.fill_stable(index, 1, stables.first(count));
      random.fill_exponential(waits.first(count));
      for (std::size_t i = 0; i < count && done < draws.size(); ++i) {
        draws[done] = stables.numbers[i];
        done += waits.numbers[i] > tilt * stables.numbers[i] ? 1 : 0;
      }
    }
  });
}

/// Compound Poisson with gamma sizes.
PartSampler gamma_jumps(double jumps_per_step, double shape, double scale) {
  if (jumps_per_step > most_before_closed_sum)
    return poisson_sum(jumps_per_step,
                       [=](RandomStream& random, double count) { return scale * random.gamma(count * shape); });
  return compound_poisson(jumps_per_step, [=](RandomStream& random, Sums sizes) {
    shape == 1 ? random.fill_exponential(sizes) : random.fill_gamma(shape, sizes);
    for (double& size : sizes) size *= scale;
  });
}

Parts tempered_stable(const Model& term, const model::TemperedStable& measure, double step) {
  const double index = measure.index();
  const auto& down = measure.half(Side::down);
  const auto& up = measure.half(Side::up);
  if (down.weight + up.weight == 0) return {};
  if (down.decay + up.decay == 0) return {stable(index, step * down.weight, step * up.weight)};
  if (index >= 1) return {inversion(term, step)};
  const auto gammas = [](double shape) {
    return [shape](RandomStream& random, Sums draws) { random.fill_gamma(shape, draws); };
  };
  if (index == 0 && down.weight == up.weight)
    return {subordinated(1 / up.decay - 1 / down.decay, 2 / (up.decay * down.decay), gammas(step * up.weight))};
  Parts parts;
  for (const Side side : model::both_sides) {
    const double weight = step * measure.half(side).weight;
    const double decay = measure.half(side).decay;
    if (weight == 0) continue;
    const double sign = sign_of(side);
    const double mean = step * measure.whole_moment(side, 1);
    if (index < 0) {
      parts.push_back(gamma_jumps(step * measure.whole_moment(side, 0), -index, sign / decay));
    } else if (index == 0) {
      parts.push_back(affine(0, sign / decay, gammas(weight)));
    } else if (index == 0.5) {
      parts.push_back(
          affine(0, sign * mean, [shape = 2 * pi * weight * weight / mean](RandomStream& random, Sums draws) {
            random.fill_inverse_gaussian(shape, draws);
          }));
    } else {
      // Cut into this many pieces, a step accepts at least 1/e of its proposals.
      const double pieces = std::ceil(mean * decay / index);
      if (pieces > 8 || index < 0.05) return {inversion(term, step)};
      parts.insert(parts.end(), static_cast<std::size_t>(pieces), tilted_stable(sign, index, weight / pieces, decay));
    }
  }
  return parts;
}

PartSampler normal_jumps(double jumps_per_step, double mean, double sd) {
  if (jumps_per_step > most_before_closed_sum)
    return poisson_sum(jumps_per_step, [=](RandomStream& random, double count) {
      return count * mean + std::sqrt(count) * sd * random.normal();
    });
  return compound_poisson(jumps_per_step, [=](RandomStream& random, Sums sizes) {
    random.fill_normal(sizes);
    for (double& size : sizes) size = mean + sd * size;
  });
}

PartSampler normal_inverse_gaussian(const model::NormalInverseGaussian& nig, double step) {
  const double mean_time = step * nig.delta / nig.gamma;
  return subordinated(nig.beta * mean_time, mean_time,
                      [shape = step * nig.delta * nig.gamma](RandomStream& random, Sums draws) {
                        random.fill_inverse_gaussian(shape, draws);
                      });
}

Parts listed_jumps(std::span<const Model::Atom> atoms, double step) {
  Parts parts;
  for (const Model::Atom& atom : atoms)
    parts.push_back(
        poisson_sum(step * atom.rate, [atom](RandomStream& /*random*/, double count) { return count * atom.size; }));
  return parts;
}

}  // namespace

Parts jump_samplers(const Model& term, double step) {
  const model::Measure* measure = term.parts().front().measure.get();
  if (const auto* tempered = dynamic_cast<const model::TemperedStable*>(measure))
    return tempered_stable(term, *tempered, step);
  if (const auto* normal = dynamic_cast<const model::NormalJumps*>(measure))
    return {normal_jumps(step * normal->rate, normal->mean, normal->sd)};
  if (const auto* nig = dynamic_cast<const model::NormalInverseGaussian*>(measure))
    return {normal_inverse_gaussian(*nig, step)};

  const auto* lognormal = dynamic_cast<const model::LognormalJumps*>(measure);
  const auto* pareto = dynamic_cast<const model::ParetoJumps*>(measure);
  const double jumps_per_step = step * (lognormal != nullptr ? lognormal->rate
                                        : pareto != nullptr  ? pareto->rate
                                                             : term.moment(0));
  if (!measure->atoms().empty()) {
    if (jumps_per_step > 4.0 * measure->atoms().size()) return listed_jumps(measure->atoms(), step);
  } else if (jumps_per_step > most_before_inversion) {
    return {inversion(term, step)};
  }
  if (lognormal != nullptr)
    return {compound_poisson(jumps_per_step, [term, lognormal](RandomStream& random, Sums sizes) {
      random.fill_normal(sizes);
      for (double& size : sizes) size = lognormal->log_mean + lognormal->log_sd * size;
      numerics::exp_in_place(sizes);
      for (double& size : sizes) size *= sign_of(lognormal->direction);
    })};
  if (pareto != nullptr)
    return {compound_poisson(jumps_per_step, [term, pareto](RandomStream& random, Sums sizes) {
      random.fill_exponential(sizes);
      for (double& size : sizes) size /= pareto->alpha;
      numerics::exp_in_place(sizes);
      for (double& size : sizes) size *= sign_of(pareto->direction) * pareto->minimum;
    })};
  const auto sizes = std::make_shared<const JumpSizes>(term, 0, model::infinity);
  return {compound_poisson(step * sizes->rate(),
                           [sizes](RandomStream& random, Sums draws) { sizes->fill(random, draws); })};
}

}  // namespace levykit::simulation
