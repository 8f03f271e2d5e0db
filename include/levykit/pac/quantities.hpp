#pragma once

#include <optional>
#include <string>
#include <vector>

#include "levykit/core/fields.hpp"
#include "levykit/model/vector_model.hpp"

// Equation and lemma numbers are those of Zhang & Tao (2010). Norms are Euclidean.

namespace levykit {

enum class Standing { holds, fails, must_be_asserted };
constexpr auto choices(Standing /*tag*/) { return std::array{"holds", "fails", "must be asserted"}; }

struct Assumption {
  std::string name;
  std::string statement;
  Standing status = Standing::must_be_asserted;
  std::string reason;

  static constexpr auto fields() {
    using A = Assumption;
    return std::tuple{
        field("name", &A::name, "Its name in the paper"), field("statement", &A::statement, "What it asks"),
        field("status", &A::status, "holds, fails, or must be asserted"), field("reason", &A::reason, "Why")};
  }
};

/// A statement of the form P(excess >= threshold) <= chance.
struct TailBound {
  double threshold = 0;
  double chance = 0;

  static constexpr auto fields() {
    return std::tuple{field("threshold", &TailBound::threshold, "The size of the excess over the mean"),
                      field("chance", &TailBound::chance, "A bound on its probability; 1 or more says nothing")};
  }
};

/// Statements that are false as printed.
struct PublishedQuantities {
  bool guarantee = false;
  std::string note = "As printed by Zhang & Tao (2010). No guarantee: (22) is false and (28) is reversed.";
  std::optional<double> lower_tail;
  std::optional<double> c0_at_least;
  std::optional<double> c0_at_most;

  static constexpr auto fields() {
    using P = PublishedQuantities;
    return std::tuple{field("guarantee", &P::guarantee, "Always false"), field("note", &P::note, "Why not"),
                      field("lower_tail", &P::lower_tail, "(22) at the other time; none where it is undefined"),
                      field("c0_at_least", &P::c0_at_least, "The left side of (28)"),
                      field("c0_at_most", &P::c0_at_most, "The right side of (28)")};
  }
};

struct QuantitiesOptions {
  std::optional<double> size;
  double at = 1;
  double other_time = 0;
  double c = 1;
  double lipschitz = 1;
  std::optional<double> excess;
  bool as_published = false;

  static constexpr auto fields() {
    using Q = QuantitiesOptions;
    return std::tuple{
        field("size", &Q::size, "C: the jump size that parts small from large; by default C_0(t)"),
        field("at", &Q::at, "The time t"),
        field("other_time", &Q::other_time, "The time s of Lemmas 3.1 and 4.2"),
        field("c", &Q::c, "The c of h_c(t)"),
        field("lipschitz", &Q::lipschitz, "The Lipschitz constant of f"),
        field("excess", &Q::excess,
              "x: the excess of f(Z_t) over its mean in Lemmas 4.1 to 4.3; by default 3 C_0(t) times `--lipschitz`"),
        field("as_published", &Q::as_published, "Also give (22) and (28) as printed, which are no guarantees")};
  }
};

/// The quantities of the paper for one process. Lemmas 3.3, 4.1, 4.2 and 4.3 are left out if it has a Gaussian part.
struct Quantities {
  int format = 1;
  std::string model;
  QuantitiesOptions options;
  double small_variance = 0;
  double large_mean = 0;
  double tail_rate = 0;
  double local_k = 0;
  double local_a = 0;
  std::optional<double> global_k;
  std::optional<double> global_a;
  bool constants_are_proved = false;
  std::optional<double> first_root;
  std::optional<double> last_root;
  std::optional<double> c0;
  std::optional<std::array<double, 2>> c0_range;
  std::optional<std::array<double, 2>> mean_norm_range;
  double mean_norm_bound = 0;
  std::optional<double> mean_norm;
  double gap_change = 0;
  std::optional<TailBound> bounded_jump_tail;
  std::optional<TailBound> two_time_tail;
  std::optional<TailBound> truncated_tail;
  std::vector<Assumption> assumptions;
  std::optional<PublishedQuantities> published;

  static constexpr auto fields() {
    using Q = Quantities;
    return std::tuple{
        field("format", &Q::format, "The version of this layout"),
        field("model", &Q::model, "The process"),
        field("options", &Q::options, "The options, with their defaults filled in"),
        field("small_variance", &Q::small_variance, "V(C): the integral of |y|^2 over jumps up to C"),
        field("large_mean", &Q::large_mean, "M(C): the integral of |y| over jumps above C"),
        field("tail_rate", &Q::tail_rate, "T(C): the rate of jumps above C"),
        field("local_k", &Q::local_k, "K(C) = C M(C) / V(C)"),
        field("local_a", &Q::local_a, "A(C) = C^2 T(C) / V(C)"),
        field("global_k", &Q::global_k, "A K that serves for every C; none if (A2) fails"),
        field("global_a", &Q::global_a, "An A that serves for every C; none if (A3) fails"),
        field("constants_are_proved", &Q::constants_are_proved,
              "Whether those two come from a formula; if not, they are the largest values found"),
        field("first_root", &Q::first_root, "h_c(t): the first C with V(C)/C^2 = c/t, if there is one"),
        field("last_root", &Q::last_root, "The last such C"),
        field("c0", &Q::c0, "C_0(t) of (26); none without jumps"),
        field("c0_range", &Q::c0_range, "(28) in the right order: h_1(t) and h_1/(1+K)(t); none if (A2) fails"),
        field("mean_norm_range", &Q::mean_norm_range, "Lemma 3.3, (27): bounds on E|Z_t - E Z_t|"),
        field("mean_norm_bound", &Q::mean_norm_bound, "m(t): a closer upper bound on it"),
        field("mean_norm", &Q::mean_norm, "Its value, in one dimension"),
        field("gap_change", &Q::gap_change, "Lemma 3.1, corrected: |Phi_t - Phi_s| is at most this on every path"),
        field("bounded_jump_tail", &Q::bounded_jump_tail,
              "Lemma 4.1, for either tail of f(Z_t); none unless jumps are bounded"),
        field("two_time_tail", &Q::two_time_tail,
              "Lemma 4.2, corrected: both tails of f(Z_t) - g(Z_s), for fixed f and g; none unless jumps are bounded"),
        field("truncated_tail", &Q::truncated_tail, "Lemma 4.3, with jumps above C set aside"),
        field("assumptions", &Q::assumptions, "(A1) to (A5) and the conditions of Theorem 3.5"),
        field("published", &Q::published, "With `--as-published`, (22) and (28) as printed")};
  }
};

/// A process with no mean is refused.
[[nodiscard]] Quantities quantities(const VectorModel& model, const QuantitiesOptions& options = {});

}  // namespace levykit
