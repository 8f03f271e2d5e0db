#include <fmt/format.h>

#include "levykit/report/pac.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;
using report::percent;

std::string shown(double number) { return figure(number, 4); }
std::string shown(const std::optional<double>& number) { return number ? shown(*number) : "none"; }

std::string assumption_lines(const std::vector<Assumption>& assumptions) {
  std::string lines;
  for (const Assumption& assumption : assumptions)
    lines += labelled(assumption.name, fmt::format("\"{}\" {}: {}", assumption.statement, name_of(assumption.status),
                                                   assumption.reason));
  return lines;
}

std::string published_lines(const PublishedBound& published) {
  std::string lines = "\n" + labelled("Published", published.note);
  if (published.value) {
    lines += labelled(
        "",
        fmt::format("Theorem 3.2: {}. Corollary 3.4: {}. {}", shown(published.value), shown(published.corollary),
                    *published.claimed_delta < 1 ? "Claimed failure rate: " + percent(*published.claimed_delta) + "."
                                                 : "With delta of 1 or more they claim nothing."));
    lines +=
        labelled("", fmt::format("lambda {}, b {}, c {}, h_c(t) {}, K {}, A {}, mean term {}", shown(published.lambda),
                                 shown(published.b), shown(published.c), shown(published.root), shown(published.k),
                                 shown(published.a), shown(published.mean)));
  } else {
    lines += labelled("", "Neither bound exists here: V(C)/C^2 never equals c/t, so there is no h_c(t).");
  }
  return lines + "\n" + assumption_lines(published.assumptions);
}

std::string tail_line(const char* label, const char* excess, const std::optional<TailBound>& tail) {
  if (!tail) return labelled(label, "does not apply: it needs bounded jumps");
  return labelled(label, fmt::format("P({} > {}) <= {}{}", excess, shown(tail->threshold), figure(tail->chance),
                                     tail->chance < 1 ? "" : ", which says nothing"));
}

}  // namespace

std::string text(const Bound& bound) {
  std::string lines = labelled("Process", bound.model);
  const std::string count = figure(static_cast<double>(bound.n));
  const std::string confidence = percent(1 - bound.delta, 10);
  if (bound.kind == SampleKind::levels) {
    lines += labelled("Sample", fmt::format("{} of one path's levels, at times {} to {}", count, shown(bound.span[0]),
                                            shown(bound.span[1])));
    lines +=
        labelled("Bound", fmt::format("{} in units of the loss (Theorem B). With probability at least {}, every "
                                      "{}-Lipschitz loss has a sample mean this close to its expectation at time {}.",
                                      shown(bound.value), confidence, shown(bound.lipschitz), shown(bound.at)));
  } else {
    lines += labelled("Sample", fmt::format("{} increments over steps of {}", count, shown(bound.step)));
    lines +=
        labelled("Bound", fmt::format("{} in units of the loss (Theorem C). With probability at least {}, the risk "
                                      "exceeds the empirical risk by no more, for all weights of norm up to {}.",
                                      shown(bound.value), confidence, shown(bound.norm_bound)));
  }
  const BoundTerms& terms = bound.terms;
  lines += labelled("  mean", shown(terms.mean) + (terms.exact_means ? ", from exact means" : ", from the mean lemma"));
  lines +=
      labelled("  shift", fmt::format("{}, from setting aside jumps that move the sample by more than {} ({} expected)",
                                      shown(terms.shift), shown(terms.cutoff), figure(terms.large_jumps)));
  lines += labelled("  deviation", fmt::format("{}, by {}'s inequality", shown(terms.deviation), terms.inequality));
  if (bound.excess_risk)
    lines += labelled("Learning",
                      fmt::format("With that probability, the empirical minimizer's risk is within {} of the best.",
                                  shown(bound.excess_risk)));
  if (bound.sample_size)
    lines += labelled("Needed", fmt::format("{} increments for a bound of {}",
                                            figure(static_cast<double>(*bound.sample_size)), shown(bound.gap)));
  lines += labelled("Assumes", bound.assumes) + report::warning_lines(bound.warnings);
  return bound.published ? lines + published_lines(*bound.published) : lines;
}

std::string text(const Quantities& q) {
  std::string lines = labelled("Process", q.model);
  lines += labelled("Jumps", fmt::format("at C = {}: V {}, M {}, T {} per unit of time; K(C) {}, A(C) {}",
                                         shown(q.options.size), shown(q.small_variance), shown(q.large_mean),
                                         shown(q.tail_rate), shown(q.local_k), shown(q.local_a)));
  const std::string roots = q.first_root == q.last_root
                                ? shown(q.first_root)
                                : fmt::format("{} (first root) or {} (last)", shown(q.first_root), shown(q.last_root));
  lines += labelled("Scales", fmt::format("at t = {}, c = {}: h_c(t) {}; C_0(t) {}", shown(q.options.at),
                                          shown(q.options.c), roots, shown(q.c0)));
  if (q.c0_range)
    lines += labelled("(28)", fmt::format("in the right order, {} <= C_0(t) <= {}", shown((*q.c0_range)[0]),
                                          shown((*q.c0_range)[1])));
  lines += labelled("Mean size",
                    fmt::format("E|Z_t - E Z_t| {}at most m(t) = {}",
                                q.mean_norm ? "= " + shown(q.mean_norm) + ", " : "is ", shown(q.mean_norm_bound)));
  lines += labelled("Lemma 3.1", fmt::format("corrected: |Phi_t - Phi_s| <= {} on every path, for s = {}",
                                             shown(q.gap_change), shown(q.options.other_time)));
  if (q.mean_norm_range) {
    lines += labelled("Lemma 3.3", fmt::format("{} <= E|Z_t - E Z_t| <= {}", shown((*q.mean_norm_range)[0]),
                                               shown((*q.mean_norm_range)[1])));
    lines += tail_line("Lemma 4.1", "f(Z_t) - its mean", q.bounded_jump_tail);
    lines += tail_line("Lemma 4.2", "|f(Z_t) - g(Z_s) - its mean|", q.two_time_tail);
    lines += tail_line("Lemma 4.3", "f(Z_t) - its mean", q.truncated_tail);
  } else {
    lines += labelled("Lemmas", "3.3 and 4.1 to 4.3 do not apply: they need jumps and no Gaussian part");
  }
  if (q.published)
    lines += labelled("Published", fmt::format("{} (22): {}. (28): {} <= C_0(t) <= {}.", q.published->note,
                                               shown(q.published->lower_tail), shown(q.published->c0_at_least),
                                               shown(q.published->c0_at_most)));
  return lines + "\n" + assumption_lines(q.assumptions);
}

}  // namespace levykit
