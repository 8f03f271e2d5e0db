#include "pac/deviation.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "levykit/core/monitor.hpp"
#include "numerics/roots.hpp"
#include "numerics/size_at_level.hpp"
#include "pac/moment_table.hpp"

namespace levykit::pac {
namespace {

constexpr double infinity = Model::unbounded;

/// The sum over j of moments[j] x^j / (j + 2)!, where later moments are taken to equal the last, which bounds them.
double remainder_series(const ScaledMoments& moments, double x) {
  double sum = 0;
  double term = 0.5;
  std::size_t j = 0;
  for (; j < moments.size(); term *= x / (++j + 2.0)) {
    sum += moments[j] * term;
    if (2 * x < j && moments[j] * term < 1e-17 * sum) return sum;
  }
  const double rest = x < j + 2.0 ? term / (1 - x / (j + 3.0)) : std::exp(x) / (x * x);
  return sum + moments.back() * rest;
}

/// What is left of the functional's randomness once the jumps that move it by more than `cutoff` are gone.
struct Remainder {
  double cutoff = 0;
  double gaussian = 0;
  ScaledMoments moments{};

  [[nodiscard]] double variance() const { return gaussian + moments[0]; }

  /// Chernoff's bound at its best exponent, which is at most the Gaussian one.
  [[nodiscard]] double chernoff(double chance) const {
    const double u = -std::log(chance);
    const double gaussian_exponent = std::sqrt(2 * u / variance());
    const auto at = [&](double exponent) {
      return exponent * (gaussian / 2 + remainder_series(moments, exponent * cutoff)) + u / exponent;
    };
    const double most = std::min(gaussian_exponent, 500 / cutoff);
    return numerics::find_minimum([&](double log_share) { return at(most * std::exp(log_share)); }, -12, 0, 18).value;
  }

  [[nodiscard]] double cantelli(double chance) const { return std::sqrt(variance() * (1 - chance) / chance); }
  [[nodiscard]] double deviation(double chance) const {
    return variance() == 0 ? 0 : std::min(chernoff(chance), cantelli(chance));
  }
};

class Search {
 public:
  Search(const ProcessNorms& process, std::span<const Exposure> exposures, double delta, BoundForm form)
      : process_(process), exposures_(exposures), delta_(delta), form_(form) {}

  [[nodiscard]] double large_jumps(double cutoff) const {
    double count = 0;
    for (const Exposure& exposure : exposures_) count += exposure.time * process_.tail_rate(cutoff / exposure.weight);
    return count;
  }

  /// No positive cutoff below this one will be tried.
  void start_at(double cutoff) { table_.emplace(process_.jumps, cutoff / exposures_.front().weight); }

  /// Tries a cutoff, and returns its shift + deviation.
  double attempt(double cutoff) {
    stop_if_asked();
    BoundTerms terms{.cutoff = cutoff, .large_jumps = large_jumps(cutoff)};
    const double chance = -std::expm1(std::log1p(-delta_) + terms.large_jumps);
    if (!(chance > 0)) return infinity;
    last_ = {.cutoff = cutoff};
    for (const Exposure& exposure : exposures_) {
      const double size = cutoff / exposure.weight;
      if (exposure.shift_time > 0) terms.shift += exposure.shift_time * process_.large_mean(size);
      last_.gaussian += exposure.squared_time * process_.gaussian_top;
      if (cutoff == 0) continue;
      ScaledMoments moments{};
      form_ == BoundForm::full ? void(moments = table_->up_to(size)) : moments.fill(process_.small_variance(size));
      for (std::size_t j = 0; j < moments.size(); ++j) last_.moments[j] += exposure.squared_time * moments[j];
    }
    terms.deviation = last_.deviation(chance);
    terms.inequality = terms.deviation < last_.cantelli(chance) ? "Chernoff" : "Cantelli";
    if (terms.shift + terms.deviation < least()) best_ = terms;
    return terms.shift + terms.deviation;
  }

  /// Whether a cutoff above the last one tried could still do better.
  [[nodiscard]] bool larger_may_gain() const { return last_.deviation(delta_) < least() * (1 - 1e-6); }
  [[nodiscard]] const std::optional<BoundTerms>& best() const { return best_; }

 private:
  [[nodiscard]] double least() const { return best_ ? best_->shift + best_->deviation : infinity; }

  const ProcessNorms& process_;
  std::span<const Exposure> exposures_;
  double delta_;
  BoundForm form_;
  std::optional<MomentTable> table_;
  Remainder last_;
  std::optional<BoundTerms> best_;
};

/// The cutoffs at which a listed size, or the largest, just counts as small; none if they are too many to matter.
std::vector<double> corners(const Model& jumps, std::span<const Exposure> exposures) {
  std::vector<Model::Atom> atoms = jumps.atoms();
  if (atoms.size() * exposures.size() > 128) atoms.clear();
  if (std::isfinite(jumps.largest_jump())) atoms.push_back({jumps.largest_jump()});
  std::vector<double> cutoffs;
  for (const Model::Atom& atom : atoms)
    for (const Exposure& exposure : exposures) cutoffs.push_back(std::abs(atom.size) * exposure.weight * (1 + 1e-12));
  return cutoffs;
}

}  // namespace

BoundTerms deviation_terms(const ProcessNorms& process, std::span<const Exposure> exposures, double delta,
                           const BoundTuning& tuning) {
  if (exposures.empty()) return {};
  Search search(process, exposures, delta, tuning.form);
  if (tuning.cutoff) {
    search.start_at(*tuning.cutoff);
    search.attempt(*tuning.cutoff);
    require(search.best().has_value(), "at `--cutoff` {}, a large jump is more likely than `--delta`; raise it",
            *tuning.cutoff);
    return *search.best();
  }

  // If jumps are rare enough, all of them may be set aside.
  const double all_jumps = search.large_jumps(0);
  search.attempt(0);
  if (all_jumps == 0) return *search.best();
  const auto start = numerics::size_at_level([&](double cutoff) { return search.large_jumps(cutoff); },
                                             std::min(-std::log1p(-delta), 0.99 * all_jumps));
  require(start.has_value(), "the process moves by less than 1e-130 in this time; rescale it");
  search.start_at(*start);

  constexpr double stride = 1.4;
  double cutoff = *start;
  for (int step = 0; step < 200; ++step) {
    cutoff *= stride;
    if (search.attempt(cutoff) < infinity && !search.larger_may_gain()) break;
  }
  const double centre = std::max(search.best().value().cutoff, *start * stride);
  const auto near_centre = [&](double offset) {
    return std::min(search.attempt(centre * std::pow(stride, offset - 2)), 1e300);
  };
  (void)numerics::find_minimum(near_centre, 1, 3, 9);
  for (const double corner : corners(process.jumps, exposures))
    if (corner >= *start) search.attempt(corner);
  return *search.best();
}

}  // namespace levykit::pac
