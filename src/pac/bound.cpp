#include "levykit/pac/bound.hpp"

#include <algorithm>

#include "bounds/arguments.hpp"
#include "pac/deviation.hpp"
#include "pac/levels.hpp"
#include "pac/loss_function.hpp"

namespace levykit {
namespace {

constexpr std::int64_t most_levels = 100'000'000;
constexpr std::int64_t most_increments = 4'000'000'000'000'000'000;

double total(const BoundTerms& terms) { return terms.mean + terms.shift + terms.deviation; }

BoundTerms times_factor(BoundTerms terms, double factor) {
  terms.mean *= factor;
  terms.shift *= factor;
  terms.deviation *= factor;
  return terms;
}

void bound_levels(const VectorModel& model, const BoundOptions& options, Bound& result) {
  require(!options.gap, "more levels of one path do not make the gap small, so `--gap` needs `--kind increments`");
  require(!options.norm_bound && options.loss.loss == Loss::absolute && !options.loss.knee && !options.loss.tau,
          "`--norm-bound` and `--loss` belong to `--kind increments`; for levels, give `--lipschitz`");
  require(options.times.empty() == options.n.has_value() && (options.n || !options.step),
          "give the sample times either as `--times`, or as `--n` and `--step`");
  require(options.n.value_or(0) <= most_levels, "`--n` is {}; the most is {} levels", options.n.value_or(0),
          most_levels);
  std::span<const double> times = options.times;
  for (std::size_t i = 0; i < times.size(); ++i)
    require(times[i] >= 0 && times[i] < Model::unbounded, "item {} of `--times` is {}; it must be finite and 0 or more",
            i + 1, times[i]);
  std::vector<double> made(options.n.value_or(0));
  for (std::size_t i = 0; i < made.size(); ++i) made[i] = (i + 1.0) * options.step.value_or(1);
  if (!std::ranges::is_sorted(times)) std::ranges::sort(made = options.times);
  if (!made.empty()) times = made;

  result.n = std::ssize(times);
  result.span = {times.front(), times.back()};
  const double at = result.at.emplace(options.at.value_or(times.back()));
  bounds::require_not_negative("`--at`", at);
  result.lipschitz = options.lipschitz.value_or(1);
  bounds::require_positive("`--lipschitz`", result.lipschitz);
  const pac::ProcessNorms process = pac::norms_of(model);
  result.terms =
      times_factor(pac::level_terms(model, process, times, at, options.delta, options.tuning), result.lipschitz);
  result.assumes = "The sample times do not depend on the path.";
  if (options.published.as_published)
    result.published =
        pac::published_bound(model, process, times, at, result.lipschitz, options.delta, options.published);
}

/// Theorem C at any sample size.
class IncrementBound {
 public:
  IncrementBound(const VectorModel& model, const BoundOptions& options)
      : features_(pac::norms_of(model, model.dimension() - 1)),
        residual_(pac::residual_norms(model, *options.norm_bound)),
        lipschitz_(pac::loss_function(options.loss).lipschitz()),
        norm_bound_(*options.norm_bound),
        step_(options.step.value_or(1)),
        tuning_(options.tuning) {}

  [[nodiscard]] double lipschitz() const { return lipschitz_; }

  /// The sum of the losses is bounded first, and then divided by the count.
  [[nodiscard]] BoundTerms terms(std::int64_t rows, double delta) const {
    const auto count = static_cast<double>(rows);
    const double time = count * step_;
    const double lost_mean = residual_.symmetric ? 0 : 2 / std::sqrt(count);
    const pac::Exposure exposure{lipschitz_, time, lipschitz_ * time * (1 + lost_mean), lipschitz_ * lipschitz_ * time};
    BoundTerms terms = pac::deviation_terms(residual_, {&exposure, 1}, delta, tuning_);
    terms.mean =
        2 * lipschitz_ * norm_bound_ * (features_.mean_norm_bound(time) + step_ * features_.mean * std::sqrt(count));
    return times_factor(terms, 1 / count);
  }

  [[nodiscard]] std::int64_t sample_size(double gap, double delta) const {
    const auto reaches = [&](std::int64_t rows) { return total(terms(rows, delta)) <= gap; };
    std::int64_t too_few = 0;
    std::int64_t enough = 1;
    while (!reaches(enough)) {
      require(enough <= most_increments / 2, "a `--gap` of {} needs more than {:.0e} increments of this process", gap,
              static_cast<double>(most_increments));
      too_few = std::exchange(enough, 2 * enough);
    }
    while (enough - too_few > 1 + enough / 1'000'000) {
      const std::int64_t middle = too_few + (enough - too_few) / 2;
      (reaches(middle) ? enough : too_few) = middle;
    }
    return enough;
  }

 private:
  pac::ProcessNorms features_;
  pac::ProcessNorms residual_;
  double lipschitz_;
  double norm_bound_;
  double step_;
  BoundTuning tuning_;
};

void bound_increments(const VectorModel& model, const BoundOptions& options, Bound& result) {
  require(model.dimension() > 1,
          "a bound for increments is about predicting a process's last coordinate from its others, so it needs a "
          "vector model; this one has 1 dimension");
  require(options.times.empty() && !options.at && !options.lipschitz && !options.published.as_published,
          "`--times`, `--at`, `--lipschitz` and `--as-published` belong to `--kind levels`");
  require(options.norm_bound.has_value(),
          "a bound for increments needs `--norm-bound`, the largest norm of the weights");
  bounds::require_not_negative("`--norm-bound`", *options.norm_bound);
  require(options.n || options.gap, "give `--n`, the number of increments, or `--gap`, the bound to reach");
  require(!options.gap || !options.tuning.cutoff, "`--gap` chooses the cutoff for each sample size; drop `--cutoff`");
  const IncrementBound theorem(model, options);
  if (options.gap) {
    bounds::require_positive("`--gap`", *options.gap);
    result.gap = options.gap;
    result.sample_size = theorem.sample_size(*options.gap, options.delta);
  }
  result.n = options.n ? *options.n : *result.sample_size;
  result.step = options.step.value_or(1);
  result.span = {0, result.n * *result.step};
  result.lipschitz = theorem.lipschitz();
  result.norm_bound = options.norm_bound;
  result.terms = theorem.terms(result.n, options.delta);
  if (!options.tuning.cutoff) result.excess_risk = 2 * total(theorem.terms(result.n, options.delta / 2));
  result.assumes = "The steps are equal and do not overlap; the loss and the norm bound were fixed before the data.";
}

bool is_estimated(const VectorModel& model) {
  return std::ranges::any_of(model.components(), [](const Model& component) {
    return std::ranges::any_of(component.terms(), [](const Model& term) { return term.family() == "tabulated"; });
  });
}

}  // namespace

Bound bound(const VectorModel& model, const BoundOptions& options) {
  bounds::require_share("`--delta`", options.delta);
  require(options.n.value_or(1) > 0, "`--n` is {}; it must be 1 or more", options.n.value_or(1));
  if (options.step) bounds::require_positive("`--step`", *options.step);
  if (options.tuning.cutoff) bounds::require_positive("`--cutoff`", *options.tuning.cutoff);
  const PublishedOptions& published = options.published;
  require(published.as_published ||
              !(published.alpha || published.b || published.c || published.eta != 1 || published.delta_l != 1),
          "`--alpha`, `--eta`, `--b`, `--c` and `--delta-l` need `--as-published`");
  const SampleKind implied = options.norm_bound || options.gap ? SampleKind::increments : SampleKind::levels;
  Bound result{.model = pac::describe(model), .kind = options.kind.value_or(implied), .delta = options.delta};
  (result.kind == SampleKind::levels ? bound_levels : bound_increments)(model, options, result);
  result.value = total(result.terms);
  require(std::isfinite(result.value), "the bound overflows at these times and sizes; rescale them");
  result.assumes += " The model is the true law: if it was fitted to data, the bound is only as good as the fit.";
  if (is_estimated(model))
    result.warnings.push_back({"fitted_model",
                               "This model is an estimate, so the bound is no guarantee for the series behind it: "
                               "jumps too rare to be in the data can add any amount of risk."});
  return result;
}

}  // namespace levykit
