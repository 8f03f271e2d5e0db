#include "levykit/pac/learn.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"
#include "numerics/parallel.hpp"
#include "pac/aligned_increments.hpp"
#include "pac/certificate.hpp"
#include "pac/solver.hpp"

namespace levykit {
namespace {

using pac::Sample;

constexpr std::size_t most_features = 500;

void check(const LearnOptions& options, std::size_t features, Certificate certificate,
           const std::optional<VectorModel>& model) {
  require(features > 0, "there is no column to predict from; give at least one besides the target");
  require(features <= most_features, "there are {} features; the most is {}", features, most_features);
  pac::check_loss(options.loss);
  bounds::require_share("`--delta`", options.delta);
  bounds::require_share("`--holdout`", options.holdout);
  if (options.norm_bound) bounds::require_positive("`--norm-bound`", *options.norm_bound);
  if (options.clip) bounds::require_positive("`--clip`", *options.clip);
  if (options.second_moment) bounds::require_positive("`--second-moment`", *options.second_moment);
  if (options.gap) bounds::require_positive("`--gap`", *options.gap);
  require(!options.gap || certificate == Certificate::holdout || model,
          "`--gap` needs `--certificate holdout` or `--model`");
  require(options.candidates.size() % features == 0,
          "`--candidates` has {} numbers; each predictor needs {}, one for each feature", options.candidates.size(),
          features);
  require(std::ranges::all_of(options.candidates, [](double weight) { return std::isfinite(weight); }),
          "every weight in `--candidates` must be finite");
  require(options.candidates.empty() || !options.norm_bound, "`--candidates` sets the norm bound; drop `--norm-bound`");
  require(model.has_value() == (certificate == Certificate::model), "`--model` and `--certificate model` go together");
  if (!model) return;
  require(model->dimension() == features + 1,
          "the model has {} dimensions; it needs {}, one for each feature and then one for the target",
          model->dimension(), features + 1);
  require(!options.clip && !options.second_moment,
          "`--model` bounds the unclipped risk; drop `--clip` and `--second-moment`");
}

std::vector<double> losses_of(const Sample& sample, const LossOptions& options, std::span<const double> weights) {
  const pac::LossFunction loss = pac::loss_function(options);
  std::vector<double> losses = sample.residuals(weights);
  std::ranges::transform(losses, losses.begin(), loss);
  return losses;
}

/// Sets the weights of least empirical risk. Among candidates, ties go to the first.
void fit(const Sample& sample, const LearnOptions& options, const LossOptions& loss, double norm_bound,
         Predictor& predictor) {
  predictor.training_rows = std::ssize(sample.y);
  if (options.candidates.empty()) {
    predictor.weights = pac::minimize_risk(sample, pac::loss_function(loss), norm_bound);
    return;
  }
  const std::size_t features = sample.x.size();
  const auto candidate = [&](std::size_t i) { return std::span(options.candidates).subspan(i * features, features); };
  std::vector<double> risks(options.candidates.size() / features);
  numerics::parallel_for(risks.size(),
                         [&](std::size_t i) { risks[i] = pac::mean_of(losses_of(sample, loss, candidate(i))); });
  predictor.choice = std::ranges::min_element(risks) - risks.begin();
  const auto chosen = candidate(*predictor.choice);
  predictor.weights.assign(chosen.begin(), chosen.end());
}

std::optional<double> given_norm_bound(const LearnOptions& options, std::size_t features) {
  if (options.candidates.empty()) return options.norm_bound;
  double largest = 0;
  for (std::size_t i = 0; i < options.candidates.size(); i += features)
    largest = std::max(largest, pac::norm_of(std::span(options.candidates).subspan(i, features)));
  return largest;
}

/// Raising the clip adds to the bound at a fixed rate, and brings the clipped risk nearer the true one at a rate equal
/// to the share of losses above it. This is the quantile at which the two rates meet.
double default_clip(std::vector<double> losses, Certificate certificate, std::size_t certifying_rows) {
  const auto rows = static_cast<double>(certifying_rows);
  std::erase(losses, 0.0);
  const double share = std::min(0.1, certificate == Certificate::holdout ? 10 / rows : 1 / std::sqrt(rows));
  if (losses.empty()) return 0;
  const auto place = losses.end() - 1 - static_cast<std::ptrdiff_t>(share * losses.size());
  std::ranges::nth_element(losses, place);
  return *place;
}

/// Fits the training block, and takes from it whatever the options leave open.
void train(const Sample& block, const LearnOptions& options, std::size_t certifying_rows, Predictor& predictor) {
  const double typical_move = pac::typical_size(block.y);
  require(typical_move > 0, "{} never moves in the training block, the first {} increments", predictor.target,
          block.size());
  const auto given = given_norm_bound(options, block.x.size());
  if (options.loss.loss == Loss::huber && !options.loss.knee) {
    // Twice the median error is Huber's 1.345 standard deviations, if errors are normal.
    fit(block, options, {}, given.value_or(Model::unbounded), predictor);
    predictor.loss.knee = std::max(2 * pac::typical_size(block.residuals(predictor.weights)), 1e-6 * typical_move);
  }
  fit(block, options, predictor.loss, given.value_or(Model::unbounded), predictor);
  predictor.norm_bound = given.value_or(2 * pac::norm_of(predictor.weights));
  if (options.clip || predictor.certificate == Certificate::model) return;
  // A perfect fit leaves only rounding errors, which must not set the scale.
  const pac::LossFunction loss = pac::loss_function(predictor.loss);
  predictor.clip = std::max(
      default_clip(losses_of(block, predictor.loss, predictor.weights), predictor.certificate, certifying_rows),
      loss(1e-6 * typical_move));
}

/// A bound for all weights at once needs no split, if nothing is left to be taken from the data.
bool needs_training_block(const LearnOptions& options, Certificate certificate) {
  return certificate == Certificate::holdout || (!options.norm_bound && options.candidates.empty()) ||
         (!options.clip && certificate != Certificate::model) ||
         (options.loss.loss == Loss::huber && !options.loss.knee);
}

}  // namespace

Predictor learn(const LearnData& data, const LearnOptions& options, const std::optional<VectorModel>& model) {
  const std::size_t features = data.features.size();
  const Certificate certificate = options.certificate.value_or(model ? Certificate::model : Certificate::holdout);
  check(options, features, certificate, model);
  pac::AlignedIncrements increments = pac::aligned_increments(data, options);
  const Sample sample = increments.sample();
  Predictor predictor{.target = increments.names.front(),
                      .features = {increments.names.begin() + 1, increments.names.end()},
                      .loss = options.loss,
                      .norm_bound = given_norm_bound(options, features).value_or(0),
                      .clip = options.clip,
                      .certificate = certificate,
                      .delta = options.delta,
                      .input = std::move(increments.input),
                      .warnings = std::move(increments.warnings)};
  if (options.loss.loss == Loss::pinball) predictor.loss.tau = options.loss.tau.value_or(0.5);

  const std::size_t rows = sample.size();
  const bool is_split = needs_training_block(options, certificate);
  const std::size_t split = is_split ? rows - static_cast<std::size_t>(options.holdout * rows) : 0;
  const std::size_t fewest = options.candidates.empty() ? features + 1 : 1;
  require(rows - split >= 2 && (!is_split || split >= fewest),
          "{} increments leave {} to train on and {} to certify; at least {} and 2 are needed, so give more rows or "
          "change `--holdout`",
          rows, split, rows - split, fewest);
  if (is_split) train(sample.rows(0, split), options, rows - split, predictor);
  // A bound that holds for all weights lets them be fitted to every row.
  if (certificate != Certificate::holdout) fit(sample, options, predictor.loss, predictor.norm_bound, predictor);
  predictor.training_risk =
      pac::mean_of(losses_of(sample.rows(0, predictor.training_rows), predictor.loss, predictor.weights));
  pac::certify(sample.rows(split, rows), options, model, increments.step, predictor);
  if (model && !increments.is_regular) {
    predictor.certified = false;
    predictor.warnings.push_back(
        {"uneven_steps",
         "The steps are uneven, and a model's certificate needs equal ones. `--resample` makes them so."});
  }
  return predictor;
}

}  // namespace levykit
