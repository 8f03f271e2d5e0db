#include "fit/sample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "numerics/kernels.hpp"
#include "numerics/order.hpp"
#include "numerics/parallel.hpp"

namespace levykit::fitting {
namespace {

constexpr double cell_width = 0.05;  ///< In standard units near the centre, and relative to the size far from it.
constexpr std::size_t fewest_values = 10;

/// Up to about a thousand values, sorted, by which the cells are laid out. The stride avoids any period in the data.
std::vector<double> sketch_of(std::span<const double> values) {
  constexpr std::size_t most = 1024;
  std::vector<double> sketch;
  if (values.size() <= most) sketch.assign(values.begin(), values.end());
  for (std::size_t i = 0; values.size() > most && i < most; ++i) {
    const double offset = i * 0.6180339887 - std::floor(i * 0.6180339887);
    const std::size_t begin = i * values.size() / most;
    const std::size_t end = (i + 1) * values.size() / most;
    sketch.push_back(values[begin + static_cast<std::size_t>(offset * (end - begin))]);
  }
  std::ranges::sort(sketch);
  return sketch;
}

double tied_share(const std::vector<double>& sketch) {
  std::size_t tied = 0;
  for (auto run = sketch.begin(); run != sketch.end();) {
    const std::size_t length = std::upper_bound(run, sketch.end(), *run) - run;
    if (length > 1 && 100 * length >= sketch.size()) tied += length;
    run += length;
  }
  return static_cast<double>(tied) / sketch.size();
}

/// Adds edges at quantiles where cells would hold too much of the data.
void split_crowded(const std::vector<double>& sketch, std::vector<double>& edges) {
  const std::size_t most = std::max<std::size_t>(3, sketch.size() / 40);
  const std::vector<double> grid = edges;
  std::size_t held = 0;
  for (std::size_t i = 1; i < sketch.size(); ++i) {
    const bool same_cell = std::ranges::lower_bound(grid, sketch[i - 1]) == std::ranges::lower_bound(grid, sketch[i]);
    held = same_cell ? held + 1 : 0;
    if (held < most || sketch[i] == sketch[i - 1]) continue;
    edges.push_back(std::midpoint(sketch[i - 1], sketch[i]));
    held = 0;
  }
  std::ranges::sort(edges);
}

/// Gives a repeated value a cell that ends halfway to its neighbours, which is the range that rounds to it.
void respect_ties(const std::vector<double>& sketch, std::vector<double>& edges) {
  for (std::size_t i = 1; i < sketch.size(); ++i) {
    const double low = sketch[i - 1];
    const double high = sketch[i];
    const bool low_tied = i >= 2 && sketch[i - 2] == low;
    const bool high_tied = i + 1 < sketch.size() && sketch[i + 1] == high;
    if (low == high || !(low_tied || high_tied)) continue;
    const auto first = std::ranges::lower_bound(edges, low_tied ? low : std::midpoint(low, high));
    const auto last = std::ranges::lower_bound(edges, high_tied ? high : std::midpoint(low, high));
    // Neighbours in one cell stay there, unless one of them is a large share of the data.
    const auto repeats = [&](double value) { return std::ranges::equal_range(sketch, value).size(); };
    if (first == last && std::max(repeats(low), repeats(high)) * 40 < sketch.size()) continue;
    edges.insert(edges.erase(first, last), std::midpoint(low, high));
  }
}

/// The cells between the edges, with one more out to infinity at each end.
std::vector<Cell> count_in_cells(std::span<const double> values, double unit, std::vector<double> edges) {
  constexpr std::size_t chunk = 1 << 15;
  constexpr std::size_t lanes = 8;
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  edges.push_back(HUGE_VAL);
  std::vector<Cell> cells;
  for (const double edge : edges) cells.push_back({cells.empty() ? -HUGE_VAL : cells.back().high, edge});
  using Tally = std::vector<std::array<double, 2>>;
  std::vector<Tally> tallies(numerics::chunk_count(values.size(), chunk));
  numerics::parallel_chunks(values.size(), chunk, [&](std::size_t index, std::size_t begin, std::size_t end) {
    Tally& tally = tallies[index] = Tally(cells.size());
    // Several searches without branches run side by side, so that none waits for memory alone.
    for (std::size_t i = begin; i < end; i += lanes) {
      std::array<double, lanes> x{};
      std::array<std::size_t, lanes> at{};
      const std::size_t count = std::min(lanes, end - i);
      for (std::size_t k = 0; k < count; ++k) x[k] = values[i + k] / unit;
      for (std::size_t span = edges.size(); span > 1; span -= span / 2)
        for (std::size_t k = 0; k < lanes; ++k) at[k] += (edges[at[k] + span / 2 - 1] < x[k]) * (span / 2);
      for (std::size_t k = 0; k < count; ++k) tally[at[k]][0] += 1, tally[at[k]][1] += x[k];
    }
  });
  for (const Tally& tally : tallies)
    for (std::size_t j = 0; j < cells.size(); ++j) cells[j].count += tally[j][0], cells[j].sum += tally[j][1];
  return cells;
}

/// The distances from the centre at which cells end, out to `reach`. Very far out they widen faster.
std::vector<double> distances_to(double reach) {
  std::vector<double> distances;
  for (double t = cell_width / 2; distances.empty() || distances.back() <= reach;
       t += cell_width * std::max(1.0, t - 7))
    distances.push_back(std::sinh(t));
  return distances;
}

/// A normal law's standard deviation, from the median distance of the values that are not at the centre.
double robust_scale(std::span<const double> values, double centre) {
  std::vector<double> distances;
  for (const double value : values)
    if (value != centre) distances.push_back(std::abs(value - centre));
  return distances.empty() ? 0 : 1.4826 * numerics::median(distances);
}

void rescale(std::vector<double>& sketch, double unit) {
  for (double& value : sketch) value /= unit;
  if (unit < 0) std::ranges::reverse(sketch);
}

/// The cells of the events on one side, as magnitudes.
std::vector<Cell> cells_of_side(const std::vector<double>& magnitudes, double threshold, double largest) {
  const double step = std::max(cell_width, std::log(largest / threshold) / 400);
  std::vector<double> edges{threshold};
  while (edges.back() < largest) edges.push_back(edges.back() * std::exp(step));
  const std::vector<double> sketch = sketch_of(magnitudes);
  split_crowded(sketch, edges);
  respect_ties(sketch, edges);
  std::vector<Cell> cells = count_in_cells(magnitudes, 1, edges);
  cells.erase(cells.begin());
  return cells;
}

/// Just below the smallest size; or, if that is repeated, where the sizes that round to it begin.
double threshold_of(const std::vector<double>& magnitudes) {
  const double least = std::ranges::min(magnitudes);
  double next = 2 * least;
  for (const double size : magnitudes)
    if (size > least) next = std::min(next, size);
  return std::ranges::count(magnitudes, least) > 1 ? least - (next - least) / 2 : least * (1 - 1e-9);
}

}  // namespace

Sample sample_of_increments(std::span<const double> increments, double step) {
  require(increments.size() >= fewest_values, "there are {} increments; a fit needs at least {}", increments.size(),
          fewest_values);
  const auto [least, most, sum] = numerics::extent_of(increments);
  require(least < most, "every increment is {}; there is nothing to fit", least);
  std::vector<double> sketch = sketch_of(increments);
  const double median = numerics::median(sketch);
  Sample sample{.time = step,
                .count = static_cast<double>(increments.size()),
                .tied_share = tied_share(sketch),
                .is_one_sided = least >= 0 || most <= 0};
  sample.unit = robust_scale(sketch.front() < sketch.back() ? sketch : increments, median);
  // Over a short step, most of a subordinator's increments are far smaller than those that show its jumps.
  if (sample.is_one_sided) sample.unit = std::max(sample.unit, std::abs(sum / sample.count - median) / 10);
  if (sample.is_one_sided ? most <= 0 : sum / sample.count < median) sample.unit = -sample.unit;
  rescale(sketch, sample.unit);
  sample.centre = median / sample.unit;

  const double lowest = std::min(least / sample.unit, most / sample.unit);
  const double highest = std::max(least / sample.unit, most / sample.unit);
  require(highest - lowest < 1e100, "the increments reach from {} to {}, too far beyond their usual size to fit", least,
          most);
  std::vector<double> edges;
  for (const double distance : distances_to(sample.centre - lowest)) edges.push_back(sample.centre - distance);
  std::ranges::reverse(edges);
  for (const double distance : distances_to(highest - sample.centre)) edges.push_back(sample.centre + distance);
  if (sample.is_one_sided) {
    sample.has_zeros = lowest == 0;
    sample.least = highest;
    for (const double increment : increments)
      if (increment != 0) sample.least = std::min(sample.least, increment / sample.unit);
    if (lowest > 0) edges.front() = std::max(edges.front(), 0.0);
    split_crowded(sketch, edges);
  }
  respect_ties(sketch, edges);
  sample.cells = count_in_cells(increments, sample.unit, edges);
  return sample;
}

Sample sample_of_events(std::span<const double> sizes, double duration, std::optional<double> above) {
  require(!above || (*above > 0 && std::isfinite(*above)), "`--above` is {}; it must be positive and finite",
          above.value_or(0));
  std::array<std::vector<double>, 2> sides;
  std::vector<double> magnitudes;
  double sum = 0;
  for (const double size : sizes) {
    if (std::abs(size) <= above.value_or(0)) continue;
    sides[size > 0 ? 1 : 0].push_back(std::abs(size));
    magnitudes.push_back(std::abs(size));
    sum += size;
  }
  require(magnitudes.size() >= fewest_values, "there are {} events{}; a fit needs at least {}", magnitudes.size(),
          above ? " beyond `--above`" : "", fewest_values);
  const auto [least, most] = std::ranges::minmax(magnitudes);
  require(least < most, "every event has size {}; the listed family describes that without a fit", least);
  const std::vector<double> sketch = sketch_of(magnitudes);
  const double scale = numerics::median(sketch);
  const auto count = static_cast<double>(magnitudes.size());
  Sample sample{.is_events = true,
                .unit = sum < 0 ? -scale : scale,
                .time = duration / count,
                .count = count,
                .threshold = (above ? *above : threshold_of(magnitudes)) / scale,
                .tied_share = tied_share(sketch),
                .is_one_sided = sides[0].empty() || sides[1].empty()};
  sample.least = sample.threshold;
  if (sum < 0) std::swap(sides[0], sides[1]);
  for (auto& side : sides) rescale(side, scale);
  for (const Cell& cell :
       cells_of_side(sides[0], sample.threshold, sample.is_one_sided ? sample.threshold : most / scale))
    sample.cells.push_back({-cell.high, -cell.low, cell.count, -cell.sum});
  std::ranges::reverse(sample.cells);
  std::ranges::copy(cells_of_side(sides[1], sample.threshold, most / scale), std::back_inserter(sample.cells));
  return sample;
}

}  // namespace levykit::fitting
