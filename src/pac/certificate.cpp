#include "pac/certificate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "levykit/bounds/sample_mean.hpp"
#include "levykit/pac/bound.hpp"
#include "pac/dependence.hpp"
#include "pac/loss_function.hpp"

namespace levykit::pac {
namespace {

/// A union of kl bounds over `exp(log_count)` predictors.
double union_bound(double mean, double clip, std::size_t rows, double log_count, double delta) {
  return clip * kl_inverse(std::min(1.0, mean / clip), (log_count - std::log(delta)) / rows);
}

/// A grid of cubes covers the ball. The loss at a cube's centre, plus what the cube's radius can add, is at least the
/// loss of any weights in it.
double cover_bound(const Sample& rows, const Predictor& predictor) {
  const LossFunction loss = loss_function(predictor.loss);
  const auto features = static_cast<double>(rows.x.size());
  const double per_side = std::ceil(4 * std::sqrt(rows.size()));
  const double half_side = predictor.norm_bound / per_side;
  std::vector<double> centre = predictor.weights;
  if (half_side > 0)
    for (double& weight : centre) {
      const double index = std::clamp(std::floor((weight + predictor.norm_bound) / (2 * half_side)), 0.0, per_side - 1);
      weight = (2 * index + 1) * half_side - predictor.norm_bound;
    }
  const double slack = loss.lipschitz() * half_side * std::sqrt(features);
  const std::vector<double> norms = rows.feature_norms();
  std::vector<double> losses = rows.residuals(centre);
  for (std::size_t i = 0; i < losses.size(); ++i)
    losses[i] = std::min(*predictor.clip, loss(losses[i]) + slack * norms[i]);
  return union_bound(mean_of(losses), *predictor.clip, rows.size(), features * std::log(per_side), predictor.delta);
}

double rademacher_bound(const Sample& rows, const Predictor& predictor) {
  const auto n = static_cast<double>(rows.size());
  const double complexity =
      loss_function(predictor.loss).lipschitz() * predictor.norm_bound * norm_of(rows.feature_norms());
  return std::min(*predictor.clip, predictor.empirical_risk + 2 * complexity / n +
                                       3 * *predictor.clip * std::sqrt(std::log(2 / predictor.delta) / (2 * n)));
}

/// A column that is far larger than the model allows shows that the model is not its law, or not in its units.
void check_model_scale(const Sample& rows, const VectorModel& model, double step, Predictor& predictor) {
  constexpr double chance = 1e-3;
  for (std::size_t j = 0; j < model.dimension(); ++j) {
    std::vector<double> axis(model.dimension());
    axis[j] = 1;
    const Quantities law = quantities(model.along(axis), {.at = step});
    const double expected = law.mean_norm_bound + step * std::abs(model.mean()[j]);
    const std::span<const double> column = j < rows.x.size() ? rows.x[j] : rows.y;
    // By Markov's inequality at most a quarter of the sizes exceed four times their mean.
    const auto large = std::ranges::count_if(column, [&](double move) { return std::abs(move) > 4 * expected; });
    const double small_share = 1 - static_cast<double>(large) / column.size();
    if (kl_bound(small_share, 1, std::ssize(column), chance / model.dimension()) >= 0.75) continue;
    predictor.certified = false;
    predictor.warnings.push_back(
        {"model_mismatch", fmt::format("The moves of {} are too large for the model over a step of {:.4g}: check the "
                                       "model's units, the order of its coordinates and the step.",
                                       j < rows.x.size() ? predictor.features[j] : predictor.target, step)});
  }
}

void certify_by_model(const Sample& rows, const LearnOptions& options, const VectorModel& model, double step,
                      Predictor& predictor) {
  const Bound theorem = bound(model, {.n = predictor.certifying_rows,
                                      .step = step,
                                      .delta = options.delta,
                                      .norm_bound = predictor.norm_bound,
                                      .loss = predictor.loss,
                                      .gap = options.gap});
  predictor.risk_bound = predictor.empirical_risk + theorem.value;
  predictor.sample_size = theorem.sample_size;
  predictor.assumes = theorem.assumes;
  predictor.warnings.insert(predictor.warnings.end(), theorem.warnings.begin(), theorem.warnings.end());
  check_model_scale(rows, model, step, predictor);
}

}  // namespace

void certify(const Sample& rows, const LearnOptions& options, const std::optional<VectorModel>& model, double step,
             Predictor& predictor) {
  const LossFunction loss = loss_function(predictor.loss);
  const double clip = predictor.clip.value_or(Model::unbounded);
  std::vector<double> losses = rows.residuals(predictor.weights);
  for (std::size_t i = 0; i < losses.size(); ++i) {
    const double whole = loss(losses[i]);
    predictor.unclipped_risk += whole;
    predictor.clipped_share += whole > clip;
    predictor.baseline_risk += loss(rows.y[i]);
    losses[i] = std::min(whole, clip);
  }
  for (double* sum : {&predictor.unclipped_risk, &predictor.clipped_share, &predictor.baseline_risk})
    *sum /= rows.size();
  predictor.certifying_rows = std::ssize(losses);
  const double mean = predictor.empirical_risk = std::min(clip, mean_of(losses));
  predictor.dependence = test_dependence(losses);
  predictor.certified = !predictor.dependence.shows;
  predictor.gap = options.gap;
  predictor.assumes =
      "The increments are independent and share one law, now and later. The options were not chosen by looking at the "
      "certifying rows.";

  switch (predictor.certificate) {
    case Certificate::holdout: {
      const double variance = variance_of(losses);
      predictor.risk_bound = holdout_bound(mean, variance, clip, predictor.certifying_rows, options.delta);
      if (options.gap) predictor.sample_size = holdout_sample_size(*options.gap, variance, clip, options.delta);
      break;
    }
    case Certificate::cover:
      predictor.risk_bound = options.candidates.empty()
                                 ? cover_bound(rows, predictor)
                                 : union_bound(mean, clip, rows.size(),
                                               std::log(options.candidates.size() / rows.x.size()), options.delta);
      break;
    case Certificate::rademacher:
      predictor.risk_bound = rademacher_bound(rows, predictor);
      break;
    case Certificate::model:
      certify_by_model(rows, options, *model, step, predictor);
      break;
  }
  // (x - c)+ <= x²/(4c).
  if (options.second_moment) predictor.unclipped_bound = predictor.risk_bound + *options.second_moment / (4 * clip);
  if (predictor.dependence.shows)
    predictor.warnings.push_back(
        {"serial_dependence",
         "The certifying losses depend on each other, as they do when volatility clusters, so the bound is not "
         "certified. The block-bootstrap interval allows for the dependence seen here, but is no guarantee."});
}

}  // namespace levykit::pac
