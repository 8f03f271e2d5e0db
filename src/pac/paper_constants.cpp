#include "pac/paper_constants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "numerics/roots.hpp"
#include "numerics/size_at_level.hpp"

namespace levykit::pac {
namespace {

constexpr double infinity = Model::unbounded;

/// The constants of a stable measure. They also bound those of any measure that falls faster.
TailConstants stable_constants(double index) {
  return {index > 1 ? (2 - index) / (index - 1) : infinity, index > 0 ? (2 - index) / index : infinity, true};
}

}  // namespace

Roots h_roots(const ProcessNorms& process, double c, double time) {
  const auto ratio = [&](double size) { return process.small_variance(size) / (size * size); };
  // Adding the tail makes it a falling function, whose root is above all of ours.
  const auto ceiling =
      numerics::size_at_level([&](double size) { return ratio(size) + process.tail_rate(size); }, c / time);
  if (!ceiling) return {};
  std::vector<double> logs{std::log(*ceiling) + 0.01};
  for (double stride = 0.02; logs.front() - logs.back() < 150; stride *= 1.04) logs.push_back(logs.back() - stride);
  // A few listed sizes make peaks narrower than those strides; many make a curve that is nearly smooth.
  const std::vector<Model::Atom> atoms = process.jumps.atoms();
  for (const Model::Atom& atom : std::span(atoms).first(atoms.size() <= 64 ? atoms.size() : 0))
    for (const double side : {-1e-12, 1e-12}) logs.push_back(std::log(std::abs(atom.size)) + side);
  std::ranges::sort(logs);

  const auto excess = [&](double log_size) { return ratio(std::exp(log_size)) * time / c - 1; };
  Roots roots;
  bool was_above = excess(logs.front()) > 0;
  for (std::size_t i = 1; i < logs.size(); ++i) {
    const bool is_above = excess(logs[i]) > 0;
    if (is_above == std::exchange(was_above, is_above)) continue;
    const double root = numerics::find_root(excess, logs[i - 1], logs[i], 1e-12);
    if (std::abs(excess(root)) > 1e-6) continue;  // It leaps over the level at an atom.
    roots = {roots.first.value_or(std::exp(root)), std::exp(root)};
  }
  return roots;
}

std::optional<double> c0_of(const ProcessNorms& process, double time) {
  return numerics::size_at_level(
      [&](double size) { return (process.small_variance(size) / size + process.large_mean(size)) / size; }, 1 / time);
}

TailConstants local_constants(const ProcessNorms& process, double size) {
  const double tail = process.tail_rate(size);
  if (tail == 0) return {0, 0, true};
  const double variance = process.small_variance(size);
  return {size * process.large_mean(size) / variance, size * size * tail / variance, true};
}

TailConstants global_constants(const ProcessNorms& process) {
  if (!process.has_jumps()) return {0, 0, true};
  // Whether the constants exist is settled by the small jumps, since every tail here has a mean.
  TailConstants constants = stable_constants(process.jumps.activity_index());
  if (std::isinf(constants.a)) return constants;
  const auto raise_to = [&](const TailConstants& other) {
    constants.k = std::max(constants.k, other.k);
    constants.a = std::max(constants.a, other.a);
  };
  const std::vector<Model> terms = process.jumps.terms();
  constants.are_proved = std::ranges::all_of(terms, [](const Model& term) {
    return (term.family() == "stable" || term.family() == "cgmy") && term.activity_index() > 1;
  });
  if (constants.are_proved) {
    for (const Model& term : terms) raise_to(stable_constants(term.activity_index()));
    return constants;
  }
  const double tail_index = std::min(process.jumps.tail_index(Side::down), process.jumps.tail_index(Side::up));
  if (tail_index < 2) raise_to(stable_constants(tail_index));
  const double centre = c0_of(process, 1).value_or(1);
  for (int i = -600; i <= 600; ++i) raise_to(local_constants(process, centre * std::exp(0.05 * i)));
  for (const Model::Atom& atom : process.jumps.atoms())
    raise_to(local_constants(process, std::abs(atom.size) * (1 - 1e-12)));
  return constants;
}

std::vector<Assumption> assumptions_of(const ProcessNorms& process, const TailConstants& global) {
  const auto decided = [](std::string name, std::string statement, bool holds, const std::string& if_so,
                          const std::string& if_not) {
    return Assumption{std::move(name), std::move(statement), holds ? Standing::holds : Standing::fails,
                      holds ? if_so : if_not};
  };
  const char* found = global.are_proved ? "" : ", the largest value found";
  const double variance = process.small_variance(infinity);
  constexpr Standing asserted = Standing::must_be_asserted;
  return {decided("(3)", "jumps, and no Gaussian part", process.has_jumps() && process.gaussian_trace == 0,
                  "it moves by jumps alone", process.has_jumps() ? "it has a Gaussian part" : "it has no jumps"),
          decided("(A1)", "the mean is 0", process.mean == 0, "it is centred",
                  fmt::format("its mean has norm {:.4g} at time 1", process.mean)),
          decided("(A2)", "M(C) <= K V(C)/C for every C", std::isfinite(global.k),
                  fmt::format("K = {:.4g}{}", global.k, found),
                  "K(C) is unbounded as C falls to 0, as for all jumps of activity index 1 or less"),
          decided("(A3)", "T(C) <= A V(C)/C^2 for every C", std::isfinite(global.a),
                  fmt::format("A = {:.4g}{}", global.a, found),
                  "A(C) is unbounded as C falls to 0, as for all jumps of activity index 0"),
          {"(A4)", "the maximizers are alpha-Lipschitz across times", asserted,
           "they depend on the sample; for a class of one function, alpha = beta"},
          {"(A5)", "every function is beta-Lipschitz", asserted, "it is a property of your class of losses"},
          decided("Thm 3.5", "the jumps have finite variance", std::isfinite(variance),
                  fmt::format("V(infinity) = {:.4g}", variance), "V(C) grows without bound"),
          {"Thm 3.5", "c falls to 0, far below 1/A", std::isfinite(global.a) ? asserted : Standing::fails,
           std::isfinite(global.a) ? "c is yours to choose" : "there is no A"},
          {"Thm 3.5", "b/sqrt(c) falls to 0", asserted, "it drives delta to 1, so that the theorem claims nothing"},
          {"Thm 3.5", "the mean of h_1(|t - t_n|) falls to 0", asserted,
           "the times must crowd at t, and even then the gap does not fall to 0"}};
}

}  // namespace levykit::pac
