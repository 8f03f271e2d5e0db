#include "levykit/likelihood/log_spline.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <set>
#include <utility>

#include "likelihood/feature.hpp"
#include "likelihood/jump_cells.hpp"
#include "likelihood/sharpen.hpp"
#include "likelihood/spline_basis.hpp"
#include "numerics/kernels.hpp"
#include "numerics/parallel.hpp"

namespace levykit {
namespace likelihood {
namespace {

constexpr std::array<Smoothness, 6> ways{{{Coordinate::log, 2},
                                          {Coordinate::root, 2},
                                          {Coordinate::linear, 2},
                                          {Coordinate::log, 3},
                                          {Coordinate::root, 3},
                                          {Coordinate::linear, 3}}};
constexpr std::size_t most_features = 4;

// Priors, on terms that are orthonormal under the data. Halving or doubling any moves the error by under 1%.
constexpr std::array base_precisions{0.04, 0.25, 3.0};
constexpr double polynomial_precision = 10;
/// The log prior odds of the forms with no waves, against each form with some.
constexpr double plain_log_odds = 2.5;
constexpr double polynomial_log_odds = 1;

/// Which terms a log density has, and how they are penalized.
struct Form {
  std::vector<Feature> features;
  std::size_t way = ways.size();  ///< Past the last for the tempered stable terms alone.
  double degrees = 0;             ///< Left free in the waves; 0 for none.
};

struct Candidate {
  Form form;
  numerics::Maximum fit;
  double log_evidence = 0;  ///< With the form's prior odds.
  std::vector<double> means;
};

/// The columns of one way of being smooth with some features: base, features, polynomials, waves.
class Design {
 public:
  Design(const SplineBasis& basis, const Form& form) : basis_(basis), way_(form.way), columns_(basis.base()) {
    precisions_.assign(base_precisions.begin(), base_precisions.end());
    columns_.reserve(24 * basis.length());
    for (const Feature& feature : form.features) feature.append_column(basis.length(), columns_);
    precisions_.resize(columns_.size() / basis.length(), Feature::height_precision);
    if (way_ == ways.size()) return;
    const std::vector<double> polynomials = basis.polynomials(ways[way_]);
    columns_.insert(columns_.end(), polynomials.begin(), polynomials.end());
    precisions_.resize(columns_.size() / basis.length(), polynomial_precision);
  }

  void replace(std::size_t index, const Feature& feature) {
    std::vector<double> column;
    feature.append_column(basis_.length(), column);
    std::ranges::copy(
        column, columns_.begin() + static_cast<std::ptrdiff_t>((SplineBasis::base_count + index) * basis_.length()));
  }

  /// Makes sure of the waves that these degrees need, and gives the prior of all terms.
  numerics::Prior prior(double degrees, double count) {
    std::vector<double> precisions = precisions_;
    const std::size_t waves = degrees > 0 ? SplineBasis::waves_for(degrees) : 0;
    if (waves > waves_) basis_.append_waves(ways[way_], std::exchange(waves_, waves), waves, columns_);
    for (std::size_t k = 1; k <= waves; ++k)
      precisions.push_back(SplineBasis::precision(ways[way_], k, degrees, count));
    return {std::vector<double>(precisions.size()), std::move(precisions)};
  }

  [[nodiscard]] const double* columns() const { return columns_.data(); }

 private:
  const SplineBasis& basis_;
  std::size_t way_;
  std::vector<double> columns_;
  std::vector<double> precisions_;
  std::size_t waves_ = 0;
};

class Search {
 public:
  Search(const JumpCells& cells, const SideJumps& jumps)
      : cells_(cells), basis_(cells_.sizes, cells_.weights), jumps_(jumps) {
    Design design(basis_, {});
    candidates_.push_back(fit(design, {}, {}));
  }

  void add_smooth_and_local_terms() {
    const Candidate* plain = &candidates_.front();
    climb_all(*plain);
    while (plain->form.features.size() < most_features && cells_.sizes.size() > 8) {
      const Candidate& smooth = best();
      std::vector<Feature> tried;
      for (const Candidate* from : {plain, &smooth}) {
        if (from == &smooth && &smooth == plain) break;
        Design design(basis_, from->form);
        static_cast<void>(design.prior(from->form.degrees, cells_.total));
        const std::vector<double> expected = cells_.expected_counts(from->means);
        for (const auto& [feature, log_gain] : propose(cells_.counts, expected, design.columns(), from->fit)) {
          // The test is rough: a smooth fit has already bent towards a feature, and a plain one may be far off.
          const bool promising = log_gain > -2.0 && 1.5 * log_gain + from->log_evidence > smooth.log_evidence - 6;
          if (promising && std::ranges::count(tried, feature) == 0)
            try_feature(*plain, smooth.form.way, tried.emplace_back(feature));
        }
      }
      if (best().form.features.size() == plain->form.features.size()) return;
      const Form form{best().form.features};
      Design design(basis_, form);
      plain = &keep(fit(design, form, plain->fit.parameters));
      climb_all(*plain);
    }
  }

  [[nodiscard]] DensityCurve average() const;

 private:
  [[nodiscard]] Candidate fit(Design& design, const Form& form, std::vector<double> start) const {
    const numerics::Prior prior = design.prior(form.degrees, std::max(cells_.total, 1.0));
    start.resize(prior.precision.size());
    Candidate candidate{form};
    const auto likelihood = [&](std::span<const double> coefficients, numerics::Score& score) {
      cells_.score(design.columns(), coefficients, candidate.means, score);
    };
    candidate.fit = numerics::maximize(likelihood, std::move(start), prior, {.tolerance = 0.1});
    candidate.log_evidence = candidate.fit.log_evidence + (form.way == ways.size() ? plain_log_odds
                                                           : form.degrees == 0     ? polynomial_log_odds
                                                                                   : 0);
    for (const Feature& feature : form.features) candidate.log_evidence += feature.log_prior(basis_.length());
    return candidate;
  }

  /// Frees more and more waves until the evidence has clearly turned down.
  [[nodiscard]] std::vector<Candidate> climb(const Candidate& plain, std::size_t way) const {
    Form form{plain.form.features, way};
    Design design(basis_, form);
    std::vector<Candidate> rungs;
    const bool has_polynomials = ways[way].order > 2 || ways[way].coordinate == Coordinate::root;
    if (has_polynomials) rungs.push_back(fit(design, form, plain.fit.parameters));
    double top = rungs.empty() ? plain.fit.log_evidence : rungs[0].fit.log_evidence;
    const double most = std::min(40.0, static_cast<double>(basis_.length()));
    for (form.degrees = 1.5 + (ways[way].order - 2) * 0.5; form.degrees < most; form.degrees *= 1.7) {
      rungs.push_back(fit(design, form, (rungs.empty() ? plain : rungs.back()).fit.parameters));
      top = std::max(top, rungs.back().fit.log_evidence);
      if (!(rungs.back().fit.log_evidence > top - 1.5)) break;
    }
    return rungs;
  }

  void climb_all(const Candidate& plain) {
    std::array<std::vector<Candidate>, ways.size()> ladders;
    numerics::parallel_for(ways.size(), [&](std::size_t way) { ladders[way] = climb(plain, way); });
    for (auto& ladder : ladders)
      for (Candidate& rung : ladder) keep(std::move(rung));
  }

  /// Adds a feature with the stiffness that suits it, then moves it about while the evidence is near its top.
  void try_feature(const Candidate& plain, std::size_t way, const Feature& feature) {
    Form form{plain.form.features};
    form.features.push_back(feature);
    Design plain_design(basis_, form);
    const Candidate& with = keep(fit(plain_design, form, plain.fit.parameters));
    const Candidate* top = &with;
    if (way < ways.size()) {
      for (Candidate& rung : climb(with, way))
        if (const Candidate& kept = keep(std::move(rung)); kept.log_evidence > top->log_evidence + 1) top = &kept;
    }
    if (top->log_evidence < best().log_evidence - 12.0) return;

    Design design(basis_, top->form);
    static_cast<void>(design.prior(top->form.degrees, cells_.total));
    std::set<Feature> seen{feature};
    std::vector<const Candidate*> open{top};
    double highest = top->log_evidence;
    while (!open.empty() && seen.size() < 40) {
      const auto next = std::ranges::max_element(open, {}, &Candidate::log_evidence);
      const Candidate& from = **next;
      open.erase(next);
      if (from.log_evidence < std::max(highest - 1.5, seen.size() > 1 ? best().log_evidence - 8 : -HUGE_VAL)) break;
      std::vector<Feature> neighbours = from.form.features.back().neighbours(basis_.length());
      std::erase_if(neighbours, [&](const Feature& neighbour) { return !seen.insert(neighbour).second; });
      std::vector<Candidate> fits(neighbours.size());
      numerics::parallel_for(fits.size(), [&](std::size_t i) {
        Form moved = from.form;
        moved.features.back() = neighbours[i];
        Design own = design;
        own.replace(moved.features.size() - 1, neighbours[i]);
        fits[i] = fit(own, moved, from.fit.parameters);
      });
      for (Candidate& moved : fits) {
        open.push_back(&keep(std::move(moved)));
        highest = std::max(highest, open.back()->log_evidence);
      }
    }
  }

  /// A form that comes up twice counts once.
  const Candidate& keep(Candidate&& candidate) {
    const Form& form = candidate.form;
    for (const Candidate& known : candidates_)
      if (known.form.way == form.way && known.form.degrees == form.degrees && known.form.features == form.features)
        return known;
    return candidates_.emplace_back(std::move(candidate));
  }

  [[nodiscard]] const Candidate& best() const {
    return *std::ranges::max_element(candidates_, {}, &Candidate::log_evidence);
  }

  void sharpen_steps(const std::vector<double>& shares, DensityCurve& curve) const;

  const JumpCells& cells_;
  SplineBasis basis_;
  const SideJumps& jumps_;
  std::deque<Candidate> candidates_;
};

/// Only a step that nearly all the evidence puts within a cell of one place is placed more finely than the cells.
void Search::sharpen_steps(const std::vector<double>& shares, DensityCurve& curve) const {
  const Candidate& top = best();
  for (std::size_t f = 0; f < top.form.features.size() && jumps_.rounding == 0; ++f) {
    const auto [width, place] = top.form.features[f];
    const auto is_near = [place = place](const Feature& other) {
      return other.width == Feature::step && std::abs(other.place - place) <= 1;
    };
    double share = 0;
    for (std::size_t i = 0; i < shares.size(); ++i)
      share += std::ranges::any_of(candidates_[i].form.features, is_near) ? shares[i] : 0;
    if (width == Feature::step && share > 0.9 && place >= 3 && place + 3 < std::ssize(cells_.sizes))
      sharpen_step(jumps_, cells_.sizes[place - 3], cells_.sizes[place + 2],
                   top.fit.parameters[SplineBasis::base_count + f], curve);
  }
}

DensityCurve Search::average() const {
  const std::size_t length = basis_.length();
  std::vector<double> evidence;
  for (const Candidate& candidate : candidates_) evidence.push_back(candidate.log_evidence);
  const std::vector<double> shares = weights_of(evidence).shares;

  // The variance within a fit is taken from a few that stand evenly for all, by their shares.
  constexpr int representatives = 5;
  std::vector<std::size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return candidates_[i].fit.parameters.size(); });
  // Where counts cannot give the rates' errors, the log rate from each cell up is averaged too, after the log
  // densities.
  const std::size_t outputs = cells_.counts_jumps() ? length : 2 * length;
  std::vector<double> mean(outputs);
  std::vector<double> squares(outputs);
  std::vector<double> within(outputs);
  std::vector<double> beyond(length);
  std::vector<double> values(length);
  double degrees = 0;
  double passed = 0;
  double used = 0;
  for (const std::size_t index : order) {
    const double share = shares[index];
    const double stands_for =
        (std::round((passed + share) * representatives) - std::round(passed * representatives)) / representatives;
    passed += share;
    if (share < 1e-4 && stands_for == 0) continue;
    const Candidate& candidate = candidates_[index];
    values = candidate.means;
    if (outputs > length) {
      std::partial_sum(values.rbegin(), values.rend(), beyond.rbegin());
      values.insert(values.end(), beyond.begin(), beyond.end());
    }
    numerics::log_in_place(values);
    used += share;
    for (std::size_t i = 0; i < outputs; ++i) {
      mean[i] += share * values[i];
      squares[i] += share * values[i] * values[i];
    }
    if (stands_for == 0) continue;
    Design design(basis_, candidate.form);
    const std::size_t count = design.prior(candidate.form.degrees, 1).precision.size();
    const std::vector<double> whitening = candidate.fit.curvature.inverse_factor();
    const std::vector<double> expected = cells_.expected_counts(candidate.means);
    for (std::size_t k = 0; k < count; ++k) {
      numerics::combine({design.columns(), k + 1, length}, whitening.data() + k * count, values.data());
      for (std::size_t i = 0; i < length; ++i) {
        within[i] += stands_for * values[i] * values[i];
        degrees += stands_for * values[i] * values[i] * std::min(candidate.means[i], expected[i]);
      }
      double change = 0;
      for (std::size_t i = outputs - length; i-- > 0;) {
        change += values[i] * candidate.means[i];
        within[length + i] += stands_for * std::pow(change / beyond[i], 2);
      }
    }
  }

  DensityCurve curve{.sizes = {cells_.edges.front()},
                     .log_densities = {0},
                     .errors = {0},
                     .bounded = jumps_.bounded,
                     .degrees = std::min(degrees, static_cast<double>(SplineBasis::most_waves))};
  for (double& value : mean) value /= used;
  const auto error = [&](std::size_t i) {
    return std::sqrt(within[i] + std::max(squares[i] / used - mean[i] * mean[i], 0.0));
  };
  for (std::size_t knot = 0; knot < length + 2 && outputs > length; ++knot)
    curve.rate_errors.push_back(error(length + std::clamp<std::size_t>(knot, 1, length) - 1));
  for (std::size_t i = 0; i < length; ++i) {
    curve.sizes.push_back(cells_.sizes[i]);
    curve.errors.push_back(error(i));
    curve.log_densities.push_back(mean[i] - cells_.offsets[i] + cells_.shifts[i]);
  }
  // The ends go on from the two nearest cells.
  const auto extend = [&](double size, std::size_t nearest, std::size_t next) {
    if (length == 1) return curve.log_densities[1];
    const double slope =
        (curve.log_densities[next] - curve.log_densities[nearest]) / std::log(curve.sizes[next] / curve.sizes[nearest]);
    return curve.log_densities[nearest] + std::clamp(slope * std::log(size / curve.sizes[nearest]), -1.0, 0.3);
  };
  curve.log_densities[0] = extend(curve.sizes[0], 1, 2);
  curve.errors[0] = curve.errors[1];
  curve.log_densities.push_back(extend(cells_.edges.back(), length, length - 1));
  curve.sizes.push_back(cells_.edges.back());
  curve.errors.push_back(curve.errors.back());
  if (cells_.counts_jumps()) sharpen_steps(shares, curve);
  curve.complete(jumps_.window.far, jumps_.duration);
  return curve;
}

}  // namespace

DensityCurve fit_to_cells(const JumpCells& cells, const SideJumps& jumps, Terms terms) {
  Search search(cells, jumps);
  if (terms == Terms::all) search.add_smooth_and_local_terms();
  return search.average();
}

}  // namespace likelihood

DensityCurve fit_log_spline(const SideJumps& jumps) {
  return likelihood::fit_to_cells(likelihood::JumpCells(jumps), jumps, likelihood::Terms::all);
}

DensityCurve fit_tempered_stable(const SideJumps& jumps) {
  return likelihood::fit_to_cells(likelihood::JumpCells(jumps), jumps, likelihood::Terms::tempered_stable);
}

}  // namespace levykit
