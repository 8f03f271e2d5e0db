#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levykit/core/interval.hpp"
#include "levykit/model/vector_model.hpp"
#include "levykit/pac/loss.hpp"
#include "levykit/series/observations.hpp"

namespace levykit {

enum class Certificate { holdout, cover, rademacher, model };
constexpr auto choices(Certificate /*tag*/) { return std::array{"holdout", "cover", "rademacher", "model"}; }

struct LearnOptions {
  Kind kind = Kind::prices;
  std::optional<double> step;
  std::optional<double> resample;
  bool exclude = false;
  LossOptions loss;
  std::optional<double> norm_bound;
  std::vector<double> candidates;
  std::optional<Certificate> certificate;
  std::optional<double> clip;
  double delta = 0.05;
  double holdout = 0.5;
  std::optional<double> second_moment;
  std::optional<double> gap;

  static constexpr auto fields() {
    using L = LearnOptions;
    return std::tuple{
        field("kind", &L::kind, "prices: take log returns; levels: take differences; increments: as given"),
        field("step", &L::step,
              "The time between rows in the model's unit, which only `--model` needs; by default from the times"),
        field("resample", &L::resample,
              "Keep the last row in each period of this length (seconds with timestamps, rows without times)"),
        field("exclude", &L::exclude, "Leave out the steps in which some price has a suspected split or unit slip"),
        field("loss", &L::loss, "What an error costs"),
        field("norm_bound", &L::norm_bound,
              "The largest Euclidean norm of the weights; by default twice that of the training block's best"),
        field("candidates", &L::candidates,
              "Choose among these predictors only: the weights of the first, then those of the second, and so on"),
        field("certificate", &L::certificate,
              "holdout (the default): on later rows; cover, rademacher: for all weights at once; model (the default "
              "with `--model`): for a known process"),
        field("clip", &L::clip,
              "The certified loss is capped at this; by default a high quantile of the training losses"),
        field("delta", &L::delta, "The probability with which the certificate may fail"),
        field("holdout", &L::holdout, "The share of the rows, at the end, that is kept out of the training block"),
        field("second_moment", &L::second_moment,
              "Assert that the mean squared loss is at most this, to bound the unclipped risk too"),
        field("gap", &L::gap, "Find how many certifying rows would bring the bound this close to the empirical risk")};
  }
};

/// A test of the certifying losses for serial dependence.
struct SerialDependence {
  bool shows = false;
  double p_value = 1;
  double autocorrelation = 0;
  std::optional<Interval> bootstrap;
  std::int64_t block_length = 0;

  static constexpr auto fields() {
    using S = SerialDependence;
    return std::tuple{
        field("shows", &S::shows, "Whether the p-value is below 0.01"),
        field("p_value", &S::p_value, "Of the Ljung-Box and Kruskal-Wallis tests on their ranks, taken together"),
        field("autocorrelation", &S::autocorrelation, "Of their ranks, at lag 1"),
        field("bootstrap", &S::bootstrap,
              "If dependence shows, a block-bootstrap interval for their mean, which is no guarantee"),
        field("block_length", &S::block_length, "The rows in each block of that bootstrap")};
  }
};

/// A linear predictor of one column's increments from others'. Risks are in units of the loss, per step.
struct Predictor {
  int format = 1;
  std::string target;
  std::vector<std::string> features;
  std::vector<double> weights;
  std::optional<std::int64_t> choice;
  LossOptions loss;
  double norm_bound = 0;
  std::optional<double> clip;
  std::int64_t training_rows = 0;
  std::int64_t certifying_rows = 0;
  double training_risk = 0;
  double empirical_risk = 0;
  double unclipped_risk = 0;
  double clipped_share = 0;
  double baseline_risk = 0;
  Certificate certificate = Certificate::holdout;
  double delta = 0;
  double risk_bound = 0;
  bool certified = false;
  std::string assumes;
  SerialDependence dependence;
  std::optional<double> unclipped_bound;
  std::optional<double> gap;
  std::optional<double> sample_size;
  Input input;
  std::vector<Warning> warnings;

  static constexpr auto fields() {
    using P = Predictor;
    return std::tuple{
        field("format", &P::format, "The version of this layout"),
        field("target", &P::target, "The column predicted"),
        field("features", &P::features, "The columns that predict it"),
        field("weights", &P::weights, "One for each feature: the hedge ratios"),
        field("choice", &P::choice, "With `--candidates`, the position of the chosen one, from 0"),
        field("loss", &P::loss, "The loss, with its defaults filled in"),
        field("norm_bound", &P::norm_bound, "The largest norm that the weights could have"),
        field("clip", &P::clip, "Where the certified loss is capped; none for a model's certificate"),
        field("training_rows", &P::training_rows, "The earliest rows, to which the weights were fitted"),
        field("certifying_rows", &P::certifying_rows, "The latest rows, from which the certificate comes"),
        field("training_risk", &P::training_risk, "The mean unclipped loss on the training rows: what was minimized"),
        field("empirical_risk", &P::empirical_risk, "The mean clipped loss on the certifying rows"),
        field("unclipped_risk", &P::unclipped_risk, "The same without the clip"),
        field("clipped_share", &P::clipped_share, "The share of their losses above the clip"),
        field("baseline_risk", &P::baseline_risk, "Their mean unclipped loss with all weights 0: no hedge"),
        field("certificate", &P::certificate, "The kind of certificate"),
        field("delta", &P::delta, "The probability with which it may fail"),
        field("risk_bound", &P::risk_bound, "A bound on the expected clipped loss on a fresh increment"),
        field("certified", &P::certified, "False if the data contradict what the bound assumes"),
        field("assumes", &P::assumes, "What the bound assumes"),
        field("dependence", &P::dependence, "The test for serial dependence"),
        field("unclipped_bound", &P::unclipped_bound, "With `--second-moment`, a bound on the unclipped risk"),
        field("gap", &P::gap, "The distance between bound and empirical risk that was asked for"),
        field("sample_size", &P::sample_size, "The certifying rows needed to reach it"),
        field("input", &P::input, "What was given, for the target"),
        field("warnings", &P::warnings, "What the reader should know")};
  }
};

/// Columns with one value for each row of the target.
struct LearnData {
  Observations target;
  std::vector<std::span<const double>> features;
  std::vector<std::string> names;  ///< The target's, then the features'. If empty: y, x1, x2 and so on.
};

/// Minimizes the empirical risk and certifies the result. If the increments are independent with one law, the expected
/// clipped loss is at most `risk_bound` with probability at least 1 - delta.
/// `model` is the known law of the features and then the target, for a bound on the unclipped risk by Theorem C.
[[nodiscard]] Predictor learn(const LearnData& data, const LearnOptions& options = {},
                              const std::optional<VectorModel>& model = {});

}  // namespace levykit
