#include <algorithm>
#include <cmath>
#include <numeric>

#include "bounds/arguments.hpp"
#include "levykit/bounds/bennett.hpp"
#include "levykit/model/law.hpp"
#include "levykit/pac/bound.hpp"
#include "levykit/simulate/sampler.hpp"
#include "numerics/parallel.hpp"
#include "study/jump_experiment.hpp"

namespace levykit {
namespace {

using namespace study;

/// The Wasserstein-1 distance from a sample to a law: the gap Φ over all 1-Lipschitz functions.
class WorstGap {
 public:
  WorstGap(const Model& model, double time, std::size_t count)
      : law_(model, time), quantiles_(count + 1), partial_means_(count + 1) {
    quantiles_.front() = -Model::unbounded;
    quantiles_.back() = Model::unbounded;
    partial_means_.back() = model.mean() * time;
    for (std::size_t i = 1; i < count; ++i) {
      const double share = static_cast<double>(i) / count;
      quantiles_[i] = law_.quantile(share);
      partial_means_[i] = share * quantiles_[i] - law_.expected_excess(Side::down, quantiles_[i]);
    }
  }

  /// The i-th smallest value is matched with the law's i-th slice of probability.
  [[nodiscard]] double operator()(std::span<double> sample) const {
    std::ranges::sort(sample);
    const double width = 1.0 / sample.size();
    double distance = 0;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const double x = sample[i];
      distance += x <= quantiles_[i] || x >= quantiles_[i + 1]
                      ? std::abs(partial_means_[i + 1] - partial_means_[i] - x * width)
                      : 2 * law_.expected_excess(Side::down, x) + partial_means_[i] + partial_means_[i + 1] -
                            x * (2 * i + 1.0) * width;
    }
    return distance;
  }

 private:
  Law law_;
  std::vector<double> quantiles_;
  std::vector<double> partial_means_;  ///< The integral of the quantile function up to each of them.
};

/// `count` levels at equal steps.
struct Design {
  std::string name;
  std::int64_t count = 1;
  double step = 1;
  double at = 1;
};

/// A statistic of each simulated path's increments.
std::vector<double> simulate(const Model& model, const Design& design, const StudyRuns& runs, std::size_t part,
                             const std::function<double(std::span<double>)>& statistic) {
  require_affordable(static_cast<double>(runs.runs) * design.count);
  const IncrementSampler sampler(model, design.step);
  const auto count = static_cast<std::size_t>(design.count);
  std::vector<double> values(runs.runs);
  const auto chunk = [&](std::size_t index, std::size_t begin, std::size_t end) {
    std::vector<double> moves((end - begin) * count);
    sampler.fill({runs.seed, stream_of(part, index)}, moves);
    for (std::size_t run = begin; run < end; ++run)
      values[run] = statistic(std::span(moves).subspan((run - begin) * count, count));
  };
  numerics::parallel_chunks(values.size(), 1 + 4096 / count, chunk, "simulating " + design.name);
  return values;
}

Bound bounds_for(const Model& model, const Design& design, double delta, const PublishedOptions& published) {
  return bound(model,
               {.n = design.count, .step = design.step, .at = design.at, .delta = delta, .published = published});
}

/// The failure rate that is largest beside the rate claimed.
struct WorstCase {
  double share = 0;
  double claimed = 1;
  std::string place;

  void consider(Measured failures, double claim, const std::string& where) {
    if (std::isnan(failures.value) || (!place.empty() && failures.value / claim <= share / claimed)) return;
    *this = {failures.value, claim, where};
  }

  [[nodiscard]] StudyVerdict verdict(std::string claim, std::size_t runs) const {
    return {
        std::move(claim), is_within_chance(share, claimed, runs),
        fmt::format("at worst {:.3g}% of paths fail, against {:.3g}% claimed ({})", 100 * share, 100 * claimed, place)};
  }
};

class PacStudy {
 public:
  PacStudy(Model model, const PacStudyOptions& options)
      : model_(std::move(model)), options_(options), study_(start("pac", options.runs)) {}

  Study run() {
    study_.setting = fmt::format("{}; delta {}; the published bounds at eta {}, with their best b and c",
                                 model_.description(), options_.delta, options_.eta);
    levels();
    counterexamples();
    const auto runs = static_cast<std::size_t>(study_.runs);
    study_.verdicts = {sound_.verdict("Theorem B, for levels", runs),
                       theorem_.verdict("Theorem 3.2 as published (no guarantee)", runs),
                       corollary_.verdict("Corollary 3.4 as published (no guarantee)", runs)};
    increments();
    lower_tail();
    return std::move(study_);
  }

 private:
  void levels() {
    std::vector<Design> designs{{"one", 1, 1, 1}, {"past", 100, 0.01, 1}, {"unit", 100, 1, 1}, {"far", 100, 10, 0.01}};
    if (options_.n) designs = {{"yours", *options_.n, options_.step, options_.at}};
    StudyTable table{
        .title = "Levels, with the gap over all 1-Lipschitz losses. Slack is the bound over the gap's quantile",
        .heading = "n, step, at",
        .columns = {{"quantile"},
                    {"Theorem B"},
                    {"slack"},
                    share_column("fails"),
                    {"published"},
                    {"its slack"},
                    share_column("it fails")}};
    const PublishedOptions published{.as_published = true, .eta = options_.eta};
    std::vector<double> gaps;
    for (const Design& design : designs) {
      const Bound bounds = bounds_for(model_, design, options_.delta, published);
      const WorstGap worst_gap(model_, design.at, design.count);
      gaps = simulate(model_, design, options_.runs, part_++, [&](std::span<double> moves) {
        std::partial_sum(moves.begin(), moves.end(), moves.begin());
        return worst_gap(moves);
      });
      const std::string label = fmt::format("{}, {}, {}", design.count, design.step, design.at);
      const Measured quantile = quantile_of(gaps, 1 - options_.delta);
      const double printed = bounds.published->value.value_or(not_applicable);
      add_row(table, label,
              {quantile, bounds.value, bounds.value / quantile.value, share_above(gaps, bounds.value), printed,
               printed / quantile.value, share_above(gaps, printed)});
      sound_.consider(share_above(gaps, bounds.value), options_.delta, "n, step, at = " + label);
      if (model_.sigma() == 0 && model_.mean() == 0 && bounds.published->assumptions[2].status == Standing::holds)
        theorem_.consider(share_above(gaps, printed), options_.delta, "n, step, at = " + label);
    }
    study_.tables.push_back(table);

    StudyFigure figure{"Failure rates at n, step, at = " + table.labels.back(),
                       "claimed failure rate",
                       "measured failure rate",
                       true,
                       false,
                       {{"claimed"}, {"Theorem B"}, {"Theorem 3.2 as published"}}};
    for (const double delta : {0.01, 0.02, 0.05, 0.1, 0.2, 0.4}) {
      const Bound bounds = bounds_for(model_, designs.back(), delta, published);
      add_point(figure.curves[0], delta, delta);
      add_point(figure.curves[1], delta, share_above(gaps, bounds.value));
      add_point(figure.curves[2], delta, share_above(gaps, bounds.published->value.value_or(not_applicable)));
    }
    study_.figures.push_back(std::move(figure));
  }

  /// One level and the one function f(z) = z, so that alpha = beta = 1 and all of (A1) to (A5) hold.
  void counterexamples() {
    const Model stable("stable", {{"alpha", 1.5}, {"c_down", 1}, {"c_up", 1}});
    const Model truncated = Model::from_density([](double x) { return std::pow(std::abs(x), -2.5); }, -1, 1);
    StudyTable table{.title = "Counterexamples that meet (A1) to (A5): one level, f(z) = z, stable jumps of index 1.5",
                     .heading = "jumps, t_1, at, lambda",
                     .columns = {share_column("claimed"),
                                 {"(24)"},
                                 share_column("(24) fails"),
                                 {"(29)"},
                                 share_column("(29) fails"),
                                 {"Theorem B"},
                                 share_column("fails")}};
    const auto add = [&](const Model& model, const Design& design, double eta) {
      const double lambda = 2 + 6 * eta;
      const PublishedBound printed =
          *bounds_for(model, design, options_.delta, {.as_published = true, .eta = eta, .b = 2 * lambda, .c = 0.1})
               .published;
      const double claimed = *printed.claimed_delta;
      const double sound = bounds_for(model, design, claimed, {}).value;
      const std::vector<double> gaps =
          simulate(model, design, options_.runs, part_++, [](std::span<double> moves) { return std::abs(moves[0]); });
      const std::string label = fmt::format("{}, {}, {:.0e}, {}", design.name, design.step, design.at, lambda);
      add_row(table, label,
              {claimed, *printed.value, share_above(gaps, *printed.value), *printed.corollary,
               share_above(gaps, *printed.corollary), sound, share_above(gaps, sound)});
      sound_.consider(share_above(gaps, sound), claimed, "a counterexample");
      theorem_.consider(share_above(gaps, *printed.value), claimed, "a counterexample");
      corollary_.consider(share_above(gaps, *printed.corollary), claimed, "a counterexample");
    };
    add(stable, {"all", 1, 1, 1e-6}, 1);
    add(truncated, {"to 1", 1, 10, 1e-4}, 1);
    add(truncated, {"to 1", 1, 10, 1e-8}, 100);
    study_.tables.push_back(std::move(table));
  }

  /// y = 0.8 x + 0.5 x' for independent copies of the process, the absolute loss, and weights from -1 to 1.
  void increments() {
    const VectorModel pair({model_, model_}, {{1, 0}, {0.8, 0.5}});
    std::array<double, 9> risks{};
    const auto weight = [](std::size_t i) { return i / 4.0 - 1; };
    numerics::parallel_for(risks.size(), [&](std::size_t i) {
      risks[i] = Law(pair.along(std::array{-weight(i), 1.0}), options_.step).mean_distance(0);
    });
    StudyTable table{
        .title = "Increments of y = 0.8 x + 0.5 x', with the gap in absolute loss over 9 weights from -1 to 1",
        .heading = "n",
        .columns = {{"quantile"}, {"Theorem C"}, {"slack"}, share_column("fails")}};
    WorstCase worst;
    for (const std::int64_t n : {10, 100, 1000}) {
      const double value = bound(pair, {.n = n, .step = options_.step, .delta = options_.delta, .norm_bound = 1}).value;
      const auto gap = [&](std::span<double> moves) {
        double largest = -Model::unbounded;
        for (std::size_t i = 0; i < risks.size(); ++i) {
          double sum = 0;
          for (std::int64_t row = 0; row < n; ++row)
            sum += std::abs((0.8 - weight(i)) * moves[row] + 0.5 * moves[n + row]);
          largest = std::max(largest, risks[i] - sum / n);
        }
        return largest;
      };
      const std::vector<double> gaps =
          simulate(model_, {"increments", 2 * n, options_.step}, options_.runs, part_++, gap);
      const Measured quantile = quantile_of(gaps, 1 - options_.delta);
      add_row(table, std::to_string(n), {quantile, value, value / quantile.value, share_above(gaps, value)});
      worst.consider(share_above(gaps, value), options_.delta, fmt::format("n = {}", n));
    }
    study_.tables.push_back(std::move(table));
    study_.verdicts.push_back(worst.verdict("Theorem C, for increments", study_.runs));
  }

  /// f(z) = -z turns the upper tail of a Poisson count into the lower tail that (22) is about.
  void lower_tail() {
    constexpr double rate = 10;
    constexpr double excess = 9.5;
    const std::vector<double> counts = simulate(Model::listed({1}, {rate}), {"counts"}, options_.runs, part_++,
                                                [](std::span<double> moves) { return moves[0]; });
    const double share = share_above(counts, rate + excess).value;
    const std::string place = "unit jumps at rate 10, x = 9.5";
    study_.verdicts.push_back(
        WorstCase{share, bennett_tail(excess, rate), place}.verdict("(22) corrected", counts.size()));
    study_.verdicts.push_back(WorstCase{share, published_lower_tail(excess, rate), place}.verdict(
        "(22) as published (no guarantee)", counts.size()));
  }

  Model model_;
  PacStudyOptions options_;
  Study study_;
  std::size_t part_ = 0;
  WorstCase sound_;
  WorstCase theorem_;
  WorstCase corollary_;
};

}  // namespace

Study study_pac(const std::optional<Model>& model, const PacStudyOptions& options) {
  require(options.n.value_or(1) <= 100'000, "`--n` is {}; the most is 100,000", options.n.value_or(1));
  require(options.n || options.at == 1, "`--at` needs `--n`");
  bounds::require_positive("`--step`", options.step);
  return PacStudy(model.value_or(usual_model()), options).run();
}

}  // namespace levykit
