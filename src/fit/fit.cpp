#include "levykit/fit/fit.hpp"

#include <algorithm>

#include "core/require.hpp"
#include "fit/against_estimate.hpp"
#include "fit/family_fit.hpp"
#include "levykit/series/increments.hpp"
#include "numerics/parallel.hpp"

namespace levykit {
namespace {

using fitting::Sample;

/// The moves across closed hours have a law of their own.
void drop_closed_moves(Increments& increments) {
  if (increments.closed.empty()) return;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < increments.sizes.size(); ++i)
    if (increments.closed[i] == 0) increments.sizes[kept++] = increments.sizes[i];
  increments.warnings.push_back(
      {"closed_hours", fmt::format("{} moves across closed hours are not in the fit; risk includes them.",
                                   increments.sizes.size() - kept)});
  increments.sizes.resize(kept);
}

std::vector<std::string> families_for(const Sample& sample, const FitOptions& options) {
  std::vector<std::string> chosen;
  for (const std::string& family : options.family) {
    fitting::check_suits(family, sample, options.diffusion);
    if (std::ranges::count(chosen, family) == 0) chosen.push_back(family);
  }
  if (!chosen.empty()) return chosen;
  // Data of one sign that piles up against zero shows that nothing lies beyond it.
  const bool is_bounded = sample.is_one_sided && sample.centre < 2.5 && !options.diffusion;
  for (const auto& [family, parameters] : families()) {
    const bool needs_increments = family == "brownian" && (sample.is_events || options.method != FitMethod::likelihood);
    const bool suits =
        fitting::is_one_sided(family) ? sample.is_one_sided && !options.diffusion : !is_bounded && !needs_increments;
    if (suits) chosen.push_back(family);
  }
  return chosen;
}

std::vector<FamilyFit> ranking_of(const std::vector<std::string>& names, const Sample& sample,
                                  const Observations& observations, const FitOptions& options) {
  const bool by_likelihood = options.method == FitMethod::likelihood;
  std::optional<Estimate> non_parametric;
  std::optional<fitting::Reference> reference;
  if (names.size() > 1 || !by_likelihood) {
    non_parametric = estimate(observations, {.data = {.series = options.series}});
    reference.emplace(*non_parametric, sample.threshold * std::abs(sample.unit));
  }
  std::vector<FamilyFit> ranking(names.size());
  numerics::parallel_for(
      names.size(),
      [&](std::size_t i) {
        ranking[i] = by_likelihood ? fitting::fit_by_likelihood(names[i], sample, options.diffusion)
                                   : reference->fit(names[i], sample);
        if (reference) reference->compare(ranking[i]);
      },
      "fitting");
  std::ranges::stable_sort(ranking, {}, &FamilyFit::bic);
  return ranking;
}

/// Whether large moves come together: the counts of those beyond one standard unit, in blocks, vary too much.
bool is_clustered(std::span<const double> moves, const Sample& sample) {
  const auto length = static_cast<std::size_t>(std::sqrt(moves.size()));
  const std::size_t blocks = moves.size() / length;
  const double centre = sample.centre * sample.unit;
  double sum = 0;
  double squares = 0;
  for (std::size_t block = 0; block < blocks; ++block) {
    std::size_t count = 0;
    for (const double move : moves.subspan(block * length, length))
      count += std::abs(move - centre) > std::abs(sample.unit);
    sum += count;
    squares += count * count;
  }
  const double binomial_variance = sum / blocks * (1 - sum / blocks / length);
  const double variance = (squares - sum * sum / blocks) / (blocks - 1);
  return variance > binomial_variance * (1.2 + 5 * std::sqrt(2.0 / blocks));
}

void add_warnings(Fit& result, std::span<const double> moves, const Sample& sample) {
  const auto warn = [&](const char* code, std::string message) {
    result.warnings.push_back({code, std::move(message)});
  };
  if (!result.converged)
    warn("not_converged",
         fmt::format("The search for {} stopped before a maximum; the model is the best it found.", result.family));
  if (!result.identified)
    warn("not_identified",
         fmt::format("The data does not determine all of {}'s parameters: very different values fit as "
                     "well, and the standard errors mean little. Prefer a simpler family.",
                     result.family));
  if (sample.tied_share > 0.1)
    warn("rounded", fmt::format("About {:.0f}% of the values repeat. Each stands for the range that rounds to it.",
                                100 * sample.tied_share));
  if (!sample.is_events && is_clustered(moves, sample))
    warn("moving_volatility",
         "Volatility moves in this series. The fit is the law of a step on average, and its standard "
         "errors, which assume independent steps, are too small. risk follows the volatility.");
}

}  // namespace

Fit fit(const Observations& observations, const FitOptions& options) {
  const bool is_events = options.series.kind == Kind::events;
  require(is_events || !options.above, "`--above` is for `--kind events`");
  require(!is_events || !options.diffusion, "events show no diffusion; leave out `--diffusion`");
  Increments increments = increments_of(observations, options.series);
  drop_closed_moves(increments);
  const Sample sample = is_events ? fitting::sample_of_events(increments.sizes, increments.duration, options.above)
                                  : fitting::sample_of_increments(increments.sizes, increments.step());
  const std::vector<std::string> names = families_for(sample, options);

  Fit result;
  result.ranking = ranking_of(names, sample, observations, options);
  static_cast<FamilyFit&>(result) = result.ranking.front();
  result.method = options.method;
  result.count = static_cast<std::int64_t>(sample.count);
  (is_events ? result.above : result.step) = is_events ? sample.threshold * std::abs(sample.unit) : sample.time;
  result.duration = increments.duration;
  result.input = std::move(increments.input);
  result.warnings = std::move(increments.warnings);
  add_warnings(result, increments.sizes, sample);
  return result;
}

}  // namespace levykit
