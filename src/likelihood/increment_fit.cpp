#include "levykit/likelihood/increment_fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "likelihood/spline_basis.hpp"
#include "likelihood/step_likelihood.hpp"
#include "numerics/kernels.hpp"
#include "numerics/parallel.hpp"
#include "numerics/special.hpp"

namespace levykit {
namespace likelihood {
namespace {

/// Jumps are reported only at these odds or better, about 55 to 1.
constexpr double least_log_evidence = 4;
/// Between lognormal volatility, which has 0, and a square-root process, which has -2.
constexpr double usual_spread_power = -0.7;
constexpr double polynomial_precision = 10;
/// From sides that are much alike, as those of returns often are, to unrelated ones.
constexpr std::array likenesses{100.0, 12.0, 1.5};

/// A form of the log density on both sides. Each term comes twice: alike on both, and with opposite signs.
struct Form {
  std::optional<Smoothness> smoothness;
  double degrees = 0;
  int only_side = 0;    ///< If not 0, the sign of the only side that has jumps.
  double likeness = 0;  ///< The prior precision of the sides' difference over that of their mean.
};

struct Candidate {
  Form form;
  std::vector<double> columns;
  numerics::Maximum fit;
};

std::vector<double> tail_weights(const StepLikelihood& likelihood) {
  // The sizes of a few deviations, which are those that the data can tell from diffusion.
  std::vector<double> weights;
  for (std::size_t i = 0; i < likelihood.sizes().size(); ++i) {
    const double size = likelihood.sizes()[i];
    weights.push_back(likelihood.widths()[i] * size / std::pow(1 + size * size / 16, 3));
  }
  return weights;
}

class Search {
 public:
  explicit Search(const StepGroups& data)
      : data_(data), likelihood_(data), basis_(likelihood_.sizes(), tail_weights(likelihood_)) {
    // The start, and the prior's centre, is a heavy tail with as many moves beyond 3 deviations as there were.
    std::vector<double> logs;
    for (const double size : likelihood_.sizes())
      logs.push_back(std::log(20 * (data.tail_count + 1) / data.steps) - 3 * std::log(1 + size));
    center_ = basis_.nearest(logs);
    center_[2] = std::min(center_[2], 0.0);
    start_ = {0, data.spread, usual_spread_power};
    for (const StepGroup& group : data.groups) start_.push_back(std::log(group.scale) - data.spread);
    diffusion_alone = numerics::maximize(scorer(nullptr), start_, diffusion_prior(), {0.01, 20});
    for (std::size_t g = 0; g < data.groups.size(); ++g) start_[StepLikelihood::first_volatility + g] -= 0.15;
    for (const double coefficient : center_) start_.insert(start_.end(), {coefficient, 0});
  }

  void run() {
    candidates.push_back(fit({.likeness = likenesses[0]}, start_));
    if (candidates[0].fit.score.log_likelihood < diffusion_alone.score.log_likelihood + 1) return;
    for (const double likeness : std::span(likenesses).subspan(1))
      candidates.push_back(fit({.likeness = likeness}, candidates.back().fit.parameters));
    const Candidate& best =
        *std::ranges::max_element(candidates, {}, [](const Candidate& each) { return each.fit.log_evidence; });
    const numerics::Maximum& plain = best.fit;

    constexpr std::array<Smoothness, 2> ways{{{Coordinate::linear, 3}, {Coordinate::log, 3}}};
    std::array<std::vector<Candidate>, ways.size()> ladders;
    numerics::parallel_for(ways.size(), [&](std::size_t way) {
      // Each task also asks whether one side has jumps at all, which a prior that likens the sides would hide.
      const Candidate without =
          fit({.only_side = way == 0 ? 1 : -1, .likeness = likenesses.back()}, candidates.back().fit.parameters);
      doubtful_[way] = without.fit.score.log_likelihood > candidates.back().fit.score.log_likelihood - 3;
      double top = plain.log_evidence;
      for (const double degrees : {0.0, 3.0, 5.0, 8.0}) {
        auto& ladder = ladders[way];
        ladder.push_back(
            fit({ways[way], degrees, 0, best.form.likeness}, (ladder.empty() ? plain : ladder.back().fit).parameters));
        if (degrees > 0 && !(ladder.back().fit.log_evidence > top)) break;
        top = std::max(top, ladder.back().fit.log_evidence);
      }
    });
    for (auto& ladder : ladders) std::ranges::move(ladder, std::back_inserter(candidates));
  }

  [[nodiscard]] DensityCurve curve(std::size_t side, const std::vector<double>& shares, double step) const;
  /// The root of the diffusion's variance in a mean step.
  [[nodiscard]] Interval deviation(const std::vector<const numerics::Maximum*>& fits,
                                   const std::vector<double>& shares) const;

  numerics::Maximum diffusion_alone;
  std::vector<Candidate> candidates;

 private:
  [[nodiscard]] numerics::Likelihood scorer(const double* columns) const {
    return [this, columns](std::span<const double> parameters, numerics::Score& score) {
      likelihood_.score(columns, parameters, score);
    };
  }

  [[nodiscard]] numerics::Prior diffusion_prior() const {
    // The spread is measured on neighbouring moves; the shape of the moves may correct it somewhat.
    const double spread_variance = std::pow(data_.spread_error, 2) + std::pow(0.2 * data_.spread, 2) + 1e-12;
    numerics::Prior prior{{0, data_.spread, usual_spread_power}, {1, 1 / spread_variance, 1}};
    for (const StepGroup& group : data_.groups) {
      prior.mean.push_back(std::log(group.scale) - 0.2);
      prior.precision.push_back(2);
    }
    return prior;
  }

  [[nodiscard]] Candidate fit(const Form& form, std::vector<double> start) const {
    const std::size_t length = basis_.length();
    std::vector<double> columns = basis_.base();
    std::vector<double> precisions{0.25, 0.5, 2};
    if (form.smoothness) {
      const std::vector<double> polynomials = basis_.polynomials(*form.smoothness);
      columns.insert(columns.end(), polynomials.begin(), polynomials.end());
      precisions.resize(columns.size() / length, polynomial_precision);
      const std::size_t waves = form.degrees > 0 ? static_cast<std::size_t>(1.3 * form.degrees) + 1 : 0;
      if (waves > 0) basis_.append_waves(*form.smoothness, 0, waves, columns);
      for (std::size_t k = 1; k <= waves; ++k)
        precisions.push_back(SplineBasis::precision(*form.smoothness, k, form.degrees, data_.tail_count + 10));
    }

    Candidate candidate{form};
    numerics::Prior prior = diffusion_prior();
    for (std::size_t k = 0; k < precisions.size(); ++k) {
      const auto column = std::span(columns).subspan(k * length, length);
      for (const double sign : {1.0, 1.0, -1.0, 1.0})
        for (const double value : column) candidate.columns.push_back(sign * value);
      prior.mean.insert(prior.mean.end(), {k < center_.size() ? center_[k] : 0, 0});
      prior.precision.insert(prior.precision.end(), {precisions[k], precisions[k] * form.likeness});
    }
    start.resize(prior.mean.size());
    // The constant terms, moved together, leave one side as it is and sink the other.
    constexpr double sunk = 12;
    for (auto* values : {&start, &prior.mean}) {
      (*values)[likelihood_.first_coefficient()] -= sunk * std::abs(form.only_side);
      (*values)[likelihood_.first_coefficient() + 1] += sunk * form.only_side;
    }
    candidate.fit = numerics::maximize(scorer(candidate.columns.data()), std::move(start), prior, {0.02, 40});
    return candidate;
  }

  const StepGroups& data_;
  StepLikelihood likelihood_;
  SplineBasis basis_;
  std::vector<double> center_;
  std::vector<double> start_;
  std::array<bool, 2> doubtful_{true, true};
};

/// The mean and variance of a quantity over the candidates, each of which has a variance of its own.
struct Mixture {
  double mean = 0;
  double second_moment = 0;

  void add(double share, double value, double variance) {
    mean += share * value;
    second_moment += share * (value * value + variance);
  }
  [[nodiscard]] double error() const { return std::sqrt(std::max(second_moment - mean * mean, 0.0)); }
};

/// The variances of quantities whose gradients are stored one after another.
std::vector<double> variances_along(const numerics::Maximum& fit, const std::vector<double>& gradients) {
  const std::size_t size = fit.parameters.size();
  const std::vector<double> axes = fit.curvature.inverse_factor();
  std::vector<double> changes(gradients.size());
  std::vector<double> variances(gradients.size() / size);
  if (axes.size() != size * size) return variances;
  numerics::dot_products({gradients.data(), variances.size(), size}, {axes.data(), size, size}, changes.data());
  for (std::size_t i = 0; i < variances.size(); ++i)
    for (const double change : std::span(changes).subspan(i * size, size)) variances[i] += change * change;
  return variances;
}

DensityCurve Search::curve(std::size_t side, const std::vector<double>& shares, double step) const {
  const std::vector<double>& sizes = likelihood_.sizes();
  const std::size_t length = sizes.size();
  const std::size_t first = likelihood_.first_coefficient();
  std::vector<std::size_t> knots{0};
  for (std::size_t i = 1; i < length; ++i)
    if (sizes[i] > 1.04 * sizes[knots.back()] || i + 1 == length) knots.push_back(i);

  DensityCurve curve{.doubtful = doubtful_[side]};
  std::vector<Mixture> densities(knots.size());
  std::vector<Mixture> rates(knots.size());
  std::vector<double> logs(2 * length);
  for (std::size_t c = 0; c < candidates.size(); ++c) {
    if (shares[c] == 0) continue;
    const auto& [form, columns, fit] = candidates[c];
    const std::size_t count = fit.parameters.size() - first;
    curve.degrees += shares[c] * (SplineBasis::base_count + form.degrees + (form.smoothness ? 1 : 0));
    numerics::combine({columns.data(), count, 2 * length}, fit.parameters.data() + first, logs.data());
    // For each knot, the gradient of its log density, then that of its log rate.
    const std::size_t size = fit.parameters.size();
    std::vector<double> gradients(2 * knots.size() * size);
    std::vector<double> log_rates(knots.size());
    std::vector<double> beyond(count);
    double rate = 1e-300;
    for (std::size_t i = length, knot = knots.size(); i-- > 0;) {
      const auto term = [&](std::size_t k) { return columns[(2 * k + side) * length + i]; };
      const double mass = std::exp(std::min(logs[side * length + i], 100.0)) * likelihood_.widths()[i];
      rate += mass;
      for (std::size_t k = 0; k < count; ++k) beyond[k] += mass * term(k);
      if (i != knots[knot - 1]) continue;
      log_rates[--knot] = std::log(rate);
      for (std::size_t k = 0; k < count; ++k) {
        gradients[2 * knot * size + first + k] = term(k);
        gradients[(2 * knot + 1) * size + first + k] = beyond[k] / rate;
      }
    }
    const std::vector<double> variances = variances_along(fit, gradients);
    for (std::size_t knot = 0; knot < knots.size(); ++knot) {
      densities[knot].add(shares[c], logs[side * length + knots[knot]], variances[2 * knot]);
      rates[knot].add(shares[c], log_rates[knot], variances[2 * knot + 1]);
    }
  }
  for (std::size_t knot = 0; knot < knots.size(); ++knot) {
    // The first point of the lattice stands for jumps from half a spacing below it.
    curve.sizes.push_back(data_.unit * sizes[knots[knot]]);
    curve.log_densities.push_back(densities[knot].mean - std::log(data_.unit * step));
    curve.errors.push_back(densities[knot].error());
    curve.rate_errors.push_back(rates[knot].error());
  }
  const double cut = data_.unit * (sizes[0] - data_.spacing / 2);
  const double slope = (curve.log_densities[1] - curve.log_densities[0]) / std::log(curve.sizes[1] / curve.sizes[0]);
  curve.log_densities[0] += slope * std::log(cut / curve.sizes[0]);
  curve.sizes[0] = cut;
  curve.complete(data_.largest * data_.unit, step * data_.steps);
  return curve;
}

Interval Search::deviation(const std::vector<const numerics::Maximum*>& fits, const std::vector<double>& shares) const {
  Mixture variance;
  for (std::size_t c = 0; c < fits.size(); ++c) {
    if (shares[c] == 0) continue;
    std::vector<double> gradient(fits[c]->parameters.size());
    double total = 0;
    for (std::size_t g = 0; g < data_.groups.size(); ++g) {
      const double part = likelihood_.variance(fits[c]->parameters, g) * data_.groups[g].steps / data_.steps;
      total += part;
      gradient[StepLikelihood::first_volatility + g] = 2 * part;
    }
    gradient[StepLikelihood::spread] = 2 * total;
    variance.add(shares[c], total, variances_along(*fits[c], gradient)[0]);
  }
  // Where volatility moves, its own tails and the smaller jumps are hard to tell apart.
  const double margin =
      numerics::normal_95 *
      std::hypot(variance.error(), fits[0] == &diffusion_alone ? 0 : 0.2 * std::sqrt(data_.spread) * variance.mean);
  return {std::sqrt(variance.mean), std::sqrt(std::max(variance.mean - margin, 0.0)),
          std::sqrt(variance.mean + margin)};
}

}  // namespace
}  // namespace likelihood

IncrementFit fit_increments(const Piece& piece, double duration) {
  const likelihood::StepGroups data(piece);
  likelihood::Search search(data);
  search.run();
  std::vector<double> evidence;
  std::vector<const numerics::Maximum*> fits;
  for (const auto& candidate : search.candidates) {
    // Smooth forms are tried at one likeness only, and would outvote the others; so each plain form counts for several.
    evidence.push_back(candidate.fit.log_evidence + (candidate.form.smoothness ? 0 : 0.7));
    fits.push_back(&candidate.fit);
  }
  auto [shares, log_total] = likelihood::weights_of(evidence);
  IncrementFit result{
      .log_evidence = log_total - std::log(static_cast<double>(fits.size()) + 3) - search.diffusion_alone.log_evidence,
      .volatility_groups = static_cast<int>(data.groups.size()),
      .typical_move = data.unit};
  const double step = duration / data.steps;
  if (result.log_evidence > likelihood::least_log_evidence) {
    numerics::parallel_for(
        2, [&, &shares = shares](std::size_t side) { result.curves[side] = search.curve(side, shares, step); });
  } else {
    fits = {&search.diffusion_alone};
    shares = {1};
  }
  const auto [value, lower, upper] = search.deviation(fits, shares);
  const double scaling = data.unit / std::sqrt(step);
  result.volatility = {value * scaling, lower * scaling, upper * scaling};
  return result;
}

}  // namespace levykit
