#include "fit/cell_masses.hpp"

#include <algorithm>
#include <numbers>

#include "levykit/model/law.hpp"
#include "model/closed_forms.hpp"
#include "numerics/special.hpp"

namespace levykit::fitting {
namespace {

using std::numbers::pi;
using Masses = std::vector<double>;

constexpr double log_impossible = -700;  ///< Finite, so that a search can start from a model that rules a value out.

/// The log rate of single jumps into a cell, from the density at its middle.
double log_jump_rate(const Model& model, const Cell& cell, double origin) {
  const double size = cell.middle() - origin;
  if (!std::isfinite(size) || size == 0) return log_impossible;
  const double level = model.parts().front().measure->log_density(size < 0 ? Side::down : Side::up, std::abs(size));
  return std::isfinite(level) ? level + std::log(cell.width()) : log_impossible;
}

Masses of_events(const Model& model, const Sample& sample) {
  Masses masses;
  for (const Cell& cell : sample.cells) {
    const double rate = cell.high > 0 ? model.moment(Side::up, 0, cell.low, cell.high)
                                      : model.moment(Side::down, 0, -cell.high, -cell.low);
    masses.push_back(rate > 1e-200 ? std::log(rate) : log_jump_rate(model, cell, 0));
  }
  return masses;
}

/// Gauss's two-point rule, for a density that is smooth at the scale of a cell. Only rounding makes cells wider.
template <class LogDensity>
Masses of_density(const Sample& sample, const LogDensity& log_density) {
  Masses masses;
  for (const Cell& cell : sample.cells) {
    if (std::isinf(cell.width())) {
      masses.push_back(log_impossible);
      continue;
    }
    const int pieces = 1 + static_cast<int>(cell.width() / (0.1 * (1 + std::abs(cell.middle() - sample.centre))));
    const double width = cell.width() / pieces;
    double top = -HUGE_VAL;
    double sum = 0;
    for (int node = 0; node < 2 * pieces; ++node) {
      const int piece = node / 2;
      const double place = piece + 0.5 + (node % 2 - 0.5) * std::numbers::inv_sqrt3;
      const double level = log_density(cell.low + place * width);
      sum = node == 0 ? 1 : level > top ? 1 + sum * std::exp(top - level) : sum + std::exp(level - top);
      top = std::max(top, level);
    }
    masses.push_back(top + std::log(sum * width / 2));
  }
  return masses;
}

/// `tail(side, x)` is the probability beyond x. Each cell uses the nearer tail, and so keeps its digits far out.
template <class Tail>
Masses of_tails(const Sample& sample, const Tail& tail) {
  Masses masses;
  double below = 0;
  bool is_upper = false;
  for (const Cell& cell : sample.cells) {
    if (!is_upper && cell.high > sample.centre) is_upper = true, below -= 1;
    const double next = std::isinf(cell.high) ? 0 : is_upper ? -tail(Side::up, cell.high) : tail(Side::down, cell.high);
    masses.push_back(next - below > 1e-300 ? std::log(next - below) : log_impossible);
    below = next;
  }
  return masses;
}

/// Fourier inversion has an absolute error, so far out it gives way to the chance of getting there in one jump.
Masses of_law(const Model& model, const Sample& sample) {
  constexpr double log_noisy = -27;
  constexpr double log_sound = -21;
  const Law law(model, 1);
  Masses masses =
      of_tails(sample, [&](Side side, double x) { return side == Side::up ? law.survival(x) : law.cdf(x); });
  for (std::size_t j = 0; j < masses.size(); ++j) {
    if (masses[j] >= log_sound) continue;
    const double far = std::min(log_jump_rate(model, sample.cells[j], sample.centre), log_sound);
    const double t = std::max(0.0, (masses[j] - log_noisy) / (log_sound - log_noisy));
    const double trust = t * t * (3 - 2 * t);
    masses[j] = t > 0 ? std::log(std::lerp(std::exp(far), std::exp(masses[j]), trust)) : std::min(far, log_noisy);
  }
  return masses;
}

Masses of_merton(const model::NormalJumps& jumps, double sigma, double location, const Sample& sample) {
  struct Component {
    double weight, mean, sd;
  };
  std::vector<Component> mixture;
  double weight = std::exp(-jumps.rate);
  for (int count = 0; count < jumps.rate || weight > 1e-20; ++count) {
    if (weight > 1e-20)
      mixture.push_back({weight, location + count * jumps.mean, std::hypot(sigma, std::sqrt(count) * jumps.sd)});
    weight *= jumps.rate / (count + 1);
  }
  return of_tails(sample, [&](Side side, double x) {
    double sum = 0;
    for (const auto& [share, mean, sd] : mixture) sum += share * numerics::normal_cdf(sign_of(side) * (mean - x) / sd);
    return sum;
  });
}

Masses of_nig(const model::NormalInverseGaussian& nig, double location, const Sample& sample) {
  const double factor = nig.alpha * nig.delta / pi;
  return of_density(sample, [&](double value) {
    const double x = value - location;
    const double radius = std::sqrt(nig.delta * nig.delta + x * x);
    return std::log(factor * numerics::scaled_bessel_k1(nig.alpha * radius) / radius) + nig.delta * nig.gamma +
           nig.beta * x - nig.alpha * radius;
  });
}

Masses of_meixner(const model::Meixner& meixner, double location, const Sample& sample) {
  const double constant = 2 * meixner.d * std::log(2 * std::cos(meixner.b / 2)) - std::log(2 * pi * meixner.a) -
                          numerics::log_gamma(2 * meixner.d);
  return of_density(sample, [&](double value) {
    const double x = (value - location) / meixner.a;
    return constant + meixner.b * x + 2 * numerics::log_abs_gamma({meixner.d, x});
  });
}

}  // namespace

Masses log_masses(const Model& model, const Sample& sample) {
  constexpr double narrowest_peak = 0.15;
  constexpr double most_activity = 1e5;  ///< Beyond it the closed forms cancel.
  if (sample.is_events) return of_events(model, sample);
  const Model::Term& term = model.parts().front();
  const double sigma = term.sigma;
  const double location = term.location();
  if (term.family == "brownian")
    return of_density(sample, [&, constant = -std::log(2 * pi * sigma * sigma) / 2](double x) {
      return constant - (x - location) * (x - location) / (2 * sigma * sigma);
    });
  if (const auto* jumps = dynamic_cast<const model::NormalJumps*>(term.measure.get());
      jumps != nullptr && jumps->rate < 100)
    return of_merton(*jumps, sigma, location, sample);
  if (sigma > 0) return of_law(model, sample);
  if (const auto* nig = dynamic_cast<const model::NormalInverseGaussian*>(term.measure.get());
      nig != nullptr && nig->delta > narrowest_peak && nig->delta * nig->alpha < most_activity)
    return of_nig(*nig, location, sample);
  if (const auto* meixner = dynamic_cast<const model::Meixner*>(term.measure.get());
      meixner != nullptr && meixner->a * meixner->d > narrowest_peak && meixner->d < most_activity)
    return of_meixner(*meixner, location, sample);
  if (term.family != "gamma") return of_law(model, sample);
  return of_tails(
      sample, [shape = term.parameters.at("shape"), scale = term.parameters.at("scale")](Side side, double x) {
        return (side == Side::up ? numerics::gamma_survival : numerics::gamma_cdf)(shape, std::max(x, 0.0) / scale);
      });
}

double count_likelihood(std::span<const double> log_masses, const Sample& sample) {
  double sum = 0;
  for (std::size_t j = 0; j < log_masses.size(); ++j)
    sum += sample.cells[j].count * log_masses[j] - (sample.is_events ? sample.count * std::exp(log_masses[j]) : 0);
  return sum;
}

// Within a cell the log density is taken as a line whose slope the neighbours give. Rounded values have no such detail.
double value_likelihood(std::span<const double> log_masses, const Sample& sample) {
  const std::vector<Cell>& cells = sample.cells;
  const auto level = [&](std::size_t j) { return log_masses[j] - std::log(cells[j].width()); };
  const auto adjoin = [&](std::size_t j) {
    return cells[j].high == cells[j + 1].low && std::isfinite(cells[j].width() + cells[j + 1].width());
  };
  double sum = count_likelihood(log_masses, sample) -
               sample.count * std::log(std::abs(sample.unit) * (sample.is_events ? sample.time : 1));
  for (std::size_t j = 1; j + 1 < cells.size(); ++j) {
    const Cell& cell = cells[j];
    if (cell.count == 0) continue;
    sum -= cell.count * std::log(cell.width());
    const std::size_t left = adjoin(j - 1) ? j - 1 : j;
    const std::size_t right = adjoin(j) ? j + 1 : j;
    if (left == right || sample.tied_share > 0.02) continue;
    const double rise = cell.width() * (level(right) - level(left)) / (cells[right].middle() - cells[left].middle());
    const double tilt = std::clamp(rise, -4.0, 4.0);
    sum += tilt * (cell.sum - cell.count * cell.middle()) / cell.width();
    if (tilt != 0) sum -= cell.count * std::log(std::sinh(tilt / 2) / (tilt / 2));
  }
  return sum;
}

}  // namespace levykit::fitting
