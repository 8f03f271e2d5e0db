#pragma once

#include <cstdint>

#include "levykit/core/warning.hpp"
#include "levykit/pac/loss.hpp"
#include "levykit/pac/quantities.hpp"

namespace levykit {

enum class SampleKind { levels, increments };
constexpr auto choices(SampleKind /*tag*/) { return std::array{"levels", "increments"}; }

enum class BoundForm { full, bennett };
constexpr auto choices(BoundForm /*tag*/) { return std::array{"full", "bennett"}; }

enum class MeanRule { exact, lemma };
constexpr auto choices(MeanRule /*tag*/) { return std::array{"exact", "lemma"}; }

/// The free parameters of Theorems B and C. Every choice gives a valid bound, and the defaults the least.
struct BoundTuning {
  BoundForm form = BoundForm::full;
  MeanRule means = MeanRule::exact;
  std::optional<double> cutoff;

  static constexpr auto fields() {
    using T = BoundTuning;
    return std::tuple{
        field("form", &T::form, "full: exponential moments of the small jumps; bennett: their variance alone"),
        field("means", &T::means, "For levels in one dimension. exact: by Fourier inversion; lemma: from V, M and T"),
        field("cutoff", &T::cutoff, "r: jumps that move the sample by more are set aside; by default the best")};
  }
};

/// The constants of Theorem 3.2 and Corollary 3.4 of Zhang & Tao (2010).
struct PublishedOptions {
  bool as_published = false;
  std::optional<double> alpha;
  double eta = 1;
  std::optional<double> b;
  std::optional<double> c;
  double delta_l = 1;

  static constexpr auto fields() {
    using P = PublishedOptions;
    return std::tuple{
        field("as_published", &P::as_published,
              "Also give Zhang & Tao's Theorem 3.2 and Corollary 3.4 as printed, which are no guarantees"),
        field("alpha", &P::alpha, "Their alpha of (A4); by default the Lipschitz constant"),
        field("eta", &P::eta, "Their eta; lambda is 2 alpha + 6 eta"),
        field("b", &P::b, "Their b; by default the least that claims `--delta`"),
        field("c", &P::c, "Their c; by default the one that gives the least bound"),
        field("delta_l", &P::delta_l, "Their probability that Lemma 3.1 holds")};
  }
};

struct BoundOptions {
  std::optional<SampleKind> kind;
  std::vector<double> times;
  std::optional<std::int64_t> n;
  std::optional<double> step;
  std::optional<double> at;
  std::optional<double> lipschitz;
  double delta = 0.05;
  std::optional<double> norm_bound;
  LossOptions loss;
  std::optional<double> gap;
  BoundTuning tuning;
  PublishedOptions published;

  static constexpr auto fields() {
    using B = BoundOptions;
    return std::tuple{
        field("kind", &B::kind,
              "levels of one path (Theorem B), or increments (Theorem C; the default with `--norm-bound` or `--gap`)"),
        field("times", &B::times, "For levels: the sample times"),
        field("n", &B::n, "The number of equally spaced levels, or of increments"),
        field("step", &B::step, "The time between them; 1 if not given"),
        field("at", &B::at, "For levels: the time of the expected loss; by default the last sample time"),
        field("lipschitz", &B::lipschitz, "For levels: the Lipschitz constant of every loss; 1 if not given"),
        field("delta", &B::delta, "The probability with which the bound may fail"),
        field("norm_bound", &B::norm_bound,
              "For increments: the largest norm of the weights that predict the last coordinate from the others"),
        field("loss", &B::loss, "For increments"),
        field("gap", &B::gap, "For increments: find the sample size at which the bound is at most this"),
        field("tuning", &B::tuning, "The free parameters"),
        field("published", &B::published, "For levels")};
  }
};

/// The bound is mean + shift + deviation, each in units of the loss.
struct BoundTerms {
  double mean = 0;
  double shift = 0;
  double deviation = 0;
  double cutoff = 0;
  double large_jumps = 0;
  std::string inequality = "Cantelli";
  bool exact_means = false;

  static constexpr auto fields() {
    using T = BoundTerms;
    return std::tuple{field("mean", &T::mean, "A bound on the expected gap"),
                      field("shift", &T::shift, "What setting the large jumps aside can do to the means"),
                      field("deviation", &T::deviation, "How far the gap can rise above its expectation"),
                      field("cutoff", &T::cutoff, "r: jumps that move the sample by more are set aside"),
                      field("large_jumps", &T::large_jumps, "Lambda: the expected number of those"),
                      field("inequality", &T::inequality, "Chernoff or Cantelli, whichever gave the deviation"),
                      field("exact_means", &T::exact_means, "Whether `mean` comes from Fourier inversion")};
  }
};

/// Theorem 3.2 and Corollary 3.4 as printed. They can fail far more often than they claim.
struct PublishedBound {
  bool guarantee = false;
  std::string note =
      "As printed by Zhang & Tao (2010). No guarantee: it can fail far more often than it claims, even where its "
      "assumptions hold, as `levykit study pac` shows.";
  std::optional<double> value;
  std::optional<double> corollary;
  std::optional<double> claimed_delta;
  double lambda = 0;
  std::optional<double> b;
  std::optional<double> c;
  std::optional<double> root;
  std::optional<double> k;
  std::optional<double> a;
  double mean = 0;
  std::vector<Assumption> assumptions;

  static constexpr auto fields() {
    using P = PublishedBound;
    return std::tuple{
        field("guarantee", &P::guarantee, "Always false"),
        field("note", &P::note, "Why not"),
        field("value", &P::value, "(24); none if h_c(t) does not exist"),
        field("corollary", &P::corollary, "(29); none if an h_1 does not exist"),
        field("claimed_delta", &P::claimed_delta, "1 - delta_L + delta of (25); at 1 or more it claims nothing"),
        field("lam", &P::lambda, "lambda"),
        field("b", &P::b, "b"),
        field("c", &P::c, "c"),
        field("root", &P::root, "h_c(t); the last root where (A2) fails"),
        field("k", &P::k, "K; K(C) at that root where (A2) fails"),
        field("a", &P::a, "A; A(C) at that root where (A2) fails"),
        field("mean", &P::mean, "The last term of (24); in several dimensions, an upper bound on it"),
        field("assumptions", &P::assumptions, "(A1) to (A5) and the conditions of Theorem 3.5")};
  }
};

struct Bound {
  int format = 1;
  std::string model;
  SampleKind kind = SampleKind::levels;
  double value = 0;
  double delta = 0;
  BoundTerms terms;
  std::int64_t n = 0;
  std::array<double, 2> span{};
  std::optional<double> at;
  double lipschitz = 0;
  std::optional<double> step;
  std::optional<double> norm_bound;
  std::optional<double> excess_risk;
  std::optional<double> gap;
  std::optional<std::int64_t> sample_size;
  std::string assumes;
  std::optional<PublishedBound> published;
  std::vector<Warning> warnings;

  static constexpr auto fields() {
    using B = Bound;
    return std::tuple{
        field("format", &B::format, "The version of this layout"),
        field("model", &B::model, "The process"),
        field("kind", &B::kind, "levels (Theorem B) or increments (Theorem C)"),
        field("value", &B::value, "The bound on the gap between expected and sample loss, over the whole class"),
        field("delta", &B::delta, "The probability with which it may fail"),
        field("terms", &B::terms, "Its terms"),
        field("n", &B::n, "The size of the sample"),
        field("span", &B::span, "The first and last times observed"),
        field("at", &B::at, "For levels: the time of the expected loss"),
        field("lipschitz", &B::lipschitz, "The Lipschitz constant of the loss"),
        field("step", &B::step, "For increments: the time that each covers"),
        field("norm_bound", &B::norm_bound, "For increments: the largest norm of the weights"),
        field("excess_risk", &B::excess_risk,
              "For increments: the empirical minimizer's risk is this close to the best, with the same probability"),
        field("gap", &B::gap, "The bound that was asked for"),
        field("sample_size", &B::sample_size, "The increments needed to reach it"),
        field("assumes", &B::assumes, "What the guarantee rests on"),
        field("published", &B::published, "With `--as-published`, the printed bounds, which are no guarantees"),
        field("warnings", &B::warnings, "What the reader should know")};
  }
};

/// For a known process with a mean, a bound that holds with probability at least 1 - delta.
/// Levels (Theorem B): on sup_f |mean_n f(Z_{t_n}) - E f(Z_at)|, over all f with the given Lipschitz constant.
/// Increments (Theorem C): on sup_w (risk - empirical risk), over all weights within the norm bound.
[[nodiscard]] Bound bound(const VectorModel& model, const BoundOptions& options);

}  // namespace levykit
