#include "likelihood/step_likelihood.hpp"

#include <algorithm>
#include <cmath>

#include "likelihood/lattice_kernels.hpp"
#include "numerics/fft.hpp"
#include "numerics/kernels.hpp"
#include "numerics/parallel.hpp"

namespace levykit::likelihood {
namespace {

using Spectrum = std::vector<std::complex<double>>;

/// A normal density sampled at this many lattice spacings per deviation still sums to 1 within 1e-5.
constexpr double least_deviation = 0.8;
/// Far above the rounding error of the transforms.
constexpr double least_probability = 1e-13;

/// Five nodes cannot stand for a lognormal law whose log has more variance than this.
constexpr double widest_spread = 1.5;

struct Node {
  double at;
  double weight;
};
/// Gauss-Hermite, for the lognormal volatility within a group.
constexpr std::array<Node, 5> normal_rule{{{0, 0.533333333333},
                                           {-1.355626179974, 0.222075922006},
                                           {1.355626179974, 0.222075922006},
                                           {-2.856970013873, 0.011257411328},
                                           {2.856970013873, 0.011257411328}}};

}  // namespace

/// The jump measure of one mean step, and its derivatives in the coefficients.
struct StepLikelihood::Jumps {
  std::vector<double> rates;   ///< At each size, down then up.
  Spectrum exponent;           ///< Of the jumps on the lattice, less the rate of all jumps.
  double net = 0;              ///< The mean of those on the lattice.
  std::vector<double> slopes;  ///< For each coefficient, along the lattice from the highest jump to the lowest.
  std::vector<double> rate_slopes;
  std::vector<double> net_slopes;
};

/// Expected and observed counts, and the derivatives of the expected ones, stored by parameter.
struct StepLikelihood::Bins {
  std::size_t size;

  std::vector<double> expected;
  std::vector<double> observed;
  std::vector<double> slopes;
};

StepLikelihood::StepLikelihood(const StepGroups& data)
    : data_(data), on_lattice_(data.last_jump - data.first_jump + 1) {
  for (int point = data.first_jump; point <= data.last_jump; ++point) sizes_.push_back(point * data.spacing);
  for (const StepGroup& group : data.groups) first_bin_.push_back(first_bin_.back() + group.counts.size());
  widths_.assign(on_lattice_, data.spacing);
  const auto& edges = data.far_edges;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const double from = std::max(edges[i - 1], (data.last_jump + 0.5) * data.spacing);
    if (edges[i] <= from) continue;
    sizes_.push_back(std::sqrt(from * edges[i]));
    widths_.push_back(edges[i] - from);
  }
  for (const double size : sizes_)
    far_cell_.push_back(size < edges[0] ? edges.size() : std::ranges::upper_bound(edges, size) - edges.begin() - 1);
}

double StepLikelihood::spread_factor(std::span<const double> parameters, std::size_t group) const {
  return std::pow(std::clamp(data_.groups[group].scale, 0.25, 4.0), parameters[spread_power]);
}

double StepLikelihood::variance(std::span<const double> parameters, std::size_t group) const {
  const double total_spread =
      std::max(parameters[spread], 0.0) * spread_factor(parameters, group) + data_.groups[group].spread;
  return std::exp(2 * parameters[first_volatility + group] + 2 * total_spread) +
         (least_deviation * least_deviation - 1.0 / 12) * data_.spacing * data_.spacing;
}

StepLikelihood::Jumps StepLikelihood::jumps_of(const double* columns, std::span<const double> coefficients) const {
  const std::size_t side = sizes_.size();
  const std::size_t count = coefficients.size();
  const std::size_t line = 2 * data_.last_jump + 1;
  Jumps jumps{std::vector<double>(2 * side), Spectrum(data_.points / 2 + 1)};
  if (count == 0) return jumps;
  numerics::combine({columns, count, 2 * side}, coefficients.data(), jumps.rates.data());
  numerics::exp_in_place(jumps.rates);
  std::vector<double> moments(4 * side);
  std::vector<double> lattice(data_.points);
  for (std::size_t i = 0; i < side; ++i) {
    const double down = moments[i] = jumps.rates[i] *= widths_[i];
    const double up = moments[side + i] = jumps.rates[side + i] *= widths_[i];
    if (i >= on_lattice_) continue;
    lattice[data_.points - data_.first_jump - i] = down;
    lattice[data_.first_jump + i] = up;
    moments[2 * side + i] = -down * sizes_[i];
    moments[3 * side + i] = up * sizes_[i];
    jumps.net += (up - down) * sizes_[i];
  }
  numerics::real_fft(lattice, jumps.exponent);
  const double total = numerics::extent_of(jumps.rates).sum;
  for (auto& term : jumps.exponent) term -= total;

  jumps.rate_slopes.resize(count);
  jumps.net_slopes.resize(count);
  numerics::dot_products({moments.data(), 1, 2 * side}, {columns, count, 2 * side}, jumps.rate_slopes.data());
  numerics::dot_products({moments.data() + 2 * side, 1, 2 * side}, {columns, count, 2 * side}, jumps.net_slopes.data());
  jumps.slopes.resize(count * line);
  for (std::size_t k = 0; k < count; ++k) {
    double* const zero = jumps.slopes.data() + k * line + data_.last_jump;
    for (std::size_t i = 0; i < on_lattice_; ++i) {
      zero[data_.first_jump + i] = jumps.rates[i] * columns[2 * k * side + i];
      *(zero - data_.first_jump - i) = jumps.rates[side + i] * columns[(2 * k + 1) * side + i];
    }
  }
  return jumps;
}

void StepLikelihood::add_group(std::size_t index, std::span<const double> parameters, const Jumps& jumps,
                               Bins& bins) const {
  const StepGroup& group = data_.groups[index];
  const int points = data_.points;
  const double spacing = data_.spacing;
  const std::size_t count = jumps.rate_slopes.size();

  // The diffusion on the lattice, then its derivatives in its centre, its log volatility and the spread of that.
  const bool mixed = data_.spread_error > 0;
  const double center = group.length * (parameters[mean] - jumps.net);
  const double factor = spread_factor(parameters, index);
  const double deviation = std::sqrt(std::max(parameters[spread] * factor + group.spread, 1e-6));
  const int first_point = static_cast<int>(std::clamp(center / spacing, -1e6, 1e6)) - points / 2;
  std::vector<double> laws(4 * static_cast<std::size_t>(points));
  for (const Node& node : std::span(normal_rule).first(mixed ? normal_rule.size() : 1)) {
    const double own = std::exp(2 * (parameters[first_volatility + index] + deviation * node.at)) / (spacing * spacing);
    add_normal({std::clamp(center / spacing, -1e6, 1e6) - first_point, own + least_deviation * least_deviation,
                mixed ? node.weight : 1, own, node.at / (2 * deviation)},
               laws);
  }
  if (count > 0) {
    Spectrum of_jumps(jumps.exponent.size());
    Spectrum spectrum(jumps.exponent.size());
    exponentiate(jumps.exponent, group.length, of_jumps.data());
    for (int row = 0; row < (mixed ? 4 : 3); ++row) {
      const auto law = std::span(laws).subspan(row * points, points);
      numerics::real_fft(law, spectrum);
      for (std::size_t k = 0; k < spectrum.size(); ++k) {
        // By parts, since a copy of a whole complex number goes through the stack and stalls.
        const double real = spectrum[k].real();
        const double imag = spectrum[k].imag();
        spectrum[k].real(real * of_jumps[k].real() - imag * of_jumps[k].imag());
        spectrum[k].imag(real * of_jumps[k].imag() + imag * of_jumps[k].real());
      }
      numerics::inverse_real_fft(spectrum, law);
    }
  }
  const auto law_at = [&](int row, int point) { return laws[row * points + ((point - first_point) & (points - 1))]; };

  // One more jump shifts the whole law, so a bin's derivative in the rate at a size is its probability from there.
  const std::size_t size = group.counts.size();
  const std::size_t line = 2 * data_.last_jump + 1;
  std::vector<double> through_jumps(size * count);
  if (count > 0) {
    std::vector<double> below(2 * points + 1);
    double sum = 0;
    for (int i = 0; i < points; ++i) below[i + 1] = sum += law_at(0, i);
    for (int i = 1; i <= points; ++i) below[points + i] = sum + below[i];
    std::vector<double> from_edges((size + 1) * count);
    numerics::dot_products_at(below.data() + points - data_.last_jump, group.edges, {jumps.slopes.data(), count, line},
                              from_edges.data());
    for (std::size_t i = 0; i < through_jumps.size(); ++i) through_jumps[i] = from_edges[i + count] - from_edges[i];
  }
  const double log_scale = std::log(std::clamp(group.scale, 0.25, 4.0));
  for (std::size_t b = 0; b < size; ++b) {
    std::array<double, 4> sums{};
    for (int point = group.edges[b]; point < group.edges[b + 1]; ++point)
      for (int row = 0; row < 4; ++row) sums[row] += law_at(row, point);
    sums[1] /= spacing;
    const std::size_t at = first_bin_[index] + b;
    bins.observed[at] = group.counts[b];
    bins.expected[at] = group.steps * (std::max(sums[0], 0.0) + least_probability);
    const auto slope = [&](std::size_t parameter) -> double& { return bins.slopes[parameter * bins.size + at]; };
    const double time = group.steps * group.length;
    slope(mean) = time * sums[1];
    slope(spread) = group.steps * sums[3] * factor;
    slope(spread_power) = slope(spread) * parameters[spread] * log_scale;
    slope(first_volatility + index) = group.steps * sums[2];
    for (std::size_t k = 0; k < count; ++k)
      slope(first_coefficient() + k) =
          time * (through_jumps[b * count + k] - sums[0] * jumps.rate_slopes[k] - sums[1] * jumps.net_slopes[k]);
  }
}

void StepLikelihood::score(const double* columns, std::span<const double> parameters, numerics::Score& score) const {
  const auto coefficients = parameters.subspan(first_coefficient());
  const Jumps jumps = jumps_of(columns, coefficients);
  score.log_likelihood = -HUGE_VAL;
  // So many jumps a step would wrap round the lattice, and be diffusion in all but name.
  if (!(numerics::extent_of(jumps.rates).sum < 30) || !(std::ranges::max(parameters.first(first_coefficient())) < 30))
    return;

  for (std::size_t group = 0; group < data_.groups.size(); ++group)
    if (!(parameters[spread] * spread_factor(parameters, group) < widest_spread)) return;

  const std::size_t far = data_.far_counts[0].size();
  const std::size_t size = first_bin_.back() + 2 * far;
  Bins bins{size, std::vector<double>(size), std::vector<double>(size), std::vector<double>(size * parameters.size())};
  numerics::parallel_for(data_.groups.size(), [&](std::size_t group) { add_group(group, parameters, jumps, bins); });
  for (std::size_t side = 0; side < 2; ++side) {
    const std::size_t first = first_bin_.back() + side * far;
    std::ranges::copy(data_.far_counts[side], bins.observed.begin() + static_cast<std::ptrdiff_t>(first));
    std::fill_n(bins.expected.begin() + static_cast<std::ptrdiff_t>(first), far, data_.steps * least_probability);
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (far_cell_[i] >= far) continue;
      const double expected = data_.steps * jumps.rates[side * sizes_.size() + i];
      bins.expected[first + far_cell_[i]] += expected;
      for (std::size_t k = 0; k < coefficients.size(); ++k)
        bins.slopes[(first_coefficient() + k) * size + first + far_cell_[i]] +=
            expected * columns[(2 * k + side) * sizes_.size() + i];
    }
  }

  // Where more moves came than were expected, their number weighs the bin, or steps from a poor start would overshoot.
  std::vector<double> residuals(size);
  std::vector<double> weights(size);
  score.log_likelihood = 0;
  // Moving volatility is only roughly lognormal, so a bin's count is trusted to this relative error and no further.
  // Otherwise a long series would show the difference as jumps.
  const double misfit = 0.6 * std::sqrt(data_.spread);
  for (std::size_t b = 0; b < size; ++b) {
    const double ratio = bins.observed[b] / bins.expected[b];
    const double trust = 1 / (1 + misfit * misfit * bins.observed[b]);
    score.log_likelihood +=
        trust * (bins.observed[b] - bins.expected[b] - (ratio > 0 ? bins.observed[b] * std::log(ratio) : 0));
    residuals[b] = trust * (ratio - 1);
    weights[b] = trust * std::max(1.0, ratio / 4) / bins.expected[b];
  }
  const numerics::Vectors slopes{bins.slopes.data(), parameters.size(), size};
  numerics::dot_products({residuals.data(), 1, size}, slopes, score.gradient.data());
  numerics::weighted_gram(slopes, weights.data(), score.information.data());
}

}  // namespace levykit::likelihood
