#include "projection/collection.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "levykit/core/value.hpp"
#include "numerics/parallel.hpp"
#include "projection/functions.hpp"
#include "projection/side_fit.hpp"

namespace levykit {
namespace {

constexpr int most_cells = 256;
constexpr int most_frequencies = 64;

double power_of(const std::string& reference) {
  if (reference == "lebesgue") return 0;
  require(reference.starts_with("power:"), "`--reference` is \"{}\"; it must be lebesgue or power:Q, as in power:2",
          reference);
  const double power = Value{reference.substr(6)}.as_number("the power in `--reference`");
  require(std::abs(power) <= 10, "the power in `--reference` is {}; it must be from -10 to 10", power);
  return power;
}

SideAxis axis_on(const SideWindow& side, Partition partition, double power, const ProjectionOptions& options) {
  SideAxis axis{side, partition, power};
  require(side.near > 0 || partition == Partition::uniform,
          "log cells cannot reach 0; start `--window` above it, or use `--partition uniform`");
  if (options.weight) {
    constexpr int steps = 4096;
    std::vector<double> sizes;
    for (int step = 0; step <= steps; ++step)
      sizes.push_back(side.sign * axis.magnitude(static_cast<double>(step) / steps));
    axis.weights = options.weight(sizes);
    require(axis.weights.size() == sizes.size(), "the weight function gave {} values for {} sizes", axis.weights.size(),
            sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i)
      require(axis.weights[i] > 0 && std::isfinite(axis.weights[i]),
              "the weight function is {} at {}; it must be positive and finite on the window", axis.weights[i],
              sizes[i]);
  }
  if (axis.singular()) {
    require(power < 3, "`--reference` has power {}; on a window that reaches 0 it must be below 3", power);
    require(options.basis != BasisKind::trigonometric,
            "waves do not vanish at 0, where this reference measure is infinite; start `--window` above 0, or use "
            "another `--basis`");
  }
  return axis;
}

/// With at most four models of each dimension, the collection meets Assumption 2.
std::vector<int> cell_counts(const ProjectionOptions& options, double jump_count) {
  if (options.cells) return {*options.cells};
  std::vector<int> counts(options.max_cells.value_or(0));
  std::iota(counts.begin(), counts.end(), 1);
  if (options.max_cells) return counts;
  // Smooth functions need few cells, and theirs cost far more than separate polynomials do.
  const bool separate = options.basis == BasisKind::polynomial;
  const double most = std::clamp((separate ? 1.5 : 0.75) * std::cbrt(jump_count), 4.0, separate ? most_cells : 48.0);
  for (int power = 1; power <= most; power *= 2) {
    counts.push_back(power);
    if (power > 1 && 1.5 * power <= most) counts.push_back(3 * power / 2);
  }
  return counts;
}

}  // namespace

void check_options(const ProjectionOptions& options) {
  const bool waves = options.basis == BasisKind::trigonometric;
  require(options.c > 1 && std::isfinite(options.c), "`--c` is {}; Theorem 4.1 needs it above 1", options.c);
  for (const auto& [constant, flag] : {std::pair(options.c1, "--c1"), std::pair(options.c2, "--c2")})
    if (constant)
      require(*constant > 0 && std::isfinite(*constant), "`{}` is {}; it must be positive", flag, *constant);
  require(!options.c1 || options.penalty.value_or(Penalty::b) != Penalty::b,
          "`--c1` belongs to `--penalty a` and `--penalty c`");
  require(!options.c2 || options.penalty == Penalty::c, "`--c2` belongs to `--penalty c`");
  const int limit = waves ? most_frequencies : most_cells;
  for (const auto& [count, flag] : {std::pair(options.max_cells, "--max-cells"), std::pair(options.cells, "--cells")})
    if (count) require(*count >= 1 && *count <= limit, "`{}` is {}; it must be from 1 to {}", flag, *count, limit);
  require(!options.cells || !options.max_cells, "give `--cells` or `--max-cells`, not both");
  require(!waves || !options.degree, "waves have no `--degree`; `--max-cells` counts their frequencies");
  const int least = options.basis == BasisKind::spline ? 1 : 0;
  if (options.degree)
    require(*options.degree >= least && *options.degree <= projection::highest_degree,
            "`--degree` is {}; for this basis it must be from {} to {}", *options.degree, least,
            projection::highest_degree);
  require(!options.weight || !options.reference, "give a weight function or `--reference`, not both");
  if (options.reference) power_of(*options.reference);
}

namespace projection {

Collection::Collection(const Window& window, const ProjectionOptions& options, double jump_count,
                       const Visibility& visibility, std::span<const double> breaks)
    : kind_(options.basis),
      cell_counts_(cell_counts(options, jump_count)),
      least_degree_(options.degree.value_or(kind_ == BasisKind::spline ? 1 : 0)),
      most_degree_(options.degree.value_or(kind_ == BasisKind::trigonometric ? 0 : 3)) {
  const bool reaches_zero = std::ranges::count(window, 0.0, &SideWindow::near) > 0;
  const Partition partition = options.partition.value_or(reaches_zero ? Partition::uniform : Partition::log);
  reference_ = options.weight ? "weight function"
                              : options.reference.value_or(partition == Partition::log ? "power:1" : "lebesgue");

  std::vector<double> cuts;
  // Waves are polynomials of degree 14, to 1e-9, on half their period; a product of two has half the period.
  const bool waves = kind_ == BasisKind::trigonometric;
  for (const int cells : waves ? std::vector{4 * cell_counts_.back()} : cell_counts_)
    for (int edge = 1; edge < cells; ++edge) cuts.push_back(static_cast<double>(edge) / cells);
  for (const SideWindow& side : window) {
    const SideAxis axis = axis_on(side, partition, options.weight ? 0 : power_of(reference_), options);
    std::vector<double> own = cuts;
    for (const double size : breaks)
      if (side.contains(size)) own.push_back(axis.position(std::abs(size)));
    sides.emplace_back(axis, std::move(own), waves ? 15 : std::max(7, 2 * most_degree_ + 1), visibility);
  }
}

std::vector<ModelScore> Collection::scores() const {
  const std::size_t degrees = most_degree_ - least_degree_ + 1;
  std::vector<ModelScore> models(cell_counts_.size() * degrees);
  const auto add = [&](std::size_t count, int degree, const SideSums& sums) {
    ModelScore& model = models[count * degrees + degree - least_degree_];
    model = {cell_counts_[count],
             degree,
             model.dimension + sums.dimension,
             std::max(model.sup, sums.sup),
             model.variance + sums.variance,
             model.norm + sums.norm};
  };
  for (const Nodes& nodes : sides) {
    SideFit unused;
    if (kind_ == BasisKind::trigonometric) {
      const std::vector<SideSums> nested = fit_waves(nodes, cell_counts_, unused);
      for (std::size_t i = 0; i < nested.size(); ++i) add(i, 0, nested[i]);
      continue;
    }
    // The largest models go first, so that no thread is left with one at the end.
    const auto score = [&](std::size_t turn) {
      const std::size_t i = cell_counts_.size() - 1 - turn;
      SideFit own;
      const auto nested = kind_ == BasisKind::polynomial ? fit_polynomials(nodes, cell_counts_[i], most_degree_, own)
                                                         : std::vector<SideSums>{};
      for (int degree = least_degree_; degree <= most_degree_; ++degree)
        add(i, degree, nested.empty() ? fit_splines(nodes, cell_counts_[i], degree, own) : nested[degree]);
    };
    // A small collection is done before another thread would wake.
    if (kind_ != BasisKind::polynomial || nodes.positions.size() > 1000)
      numerics::parallel_for(cell_counts_.size(), score);
    else
      for (std::size_t turn = 0; turn < cell_counts_.size(); ++turn) score(turn);
  }
  std::erase_if(models, [](const ModelScore& model) { return model.dimension == 0 || !std::isfinite(model.sup); });
  require(!models.empty(), "no model has a basis on this window; change `--window`, `--degree` or `--reference`");
  return models;
}

Projection Collection::fit(const ModelScore& model) const {
  Projection result{.basis_kind = kind_,
                    .partition = sides[0].axis.partition,
                    .reference = reference_,
                    .cells = model.cells,
                    .degree = model.degree};
  result.basis = {kind_, model.cells, model.degree};
  for (const Nodes& nodes : sides) {
    SideFit side;
    if (kind_ == BasisKind::polynomial) static_cast<void>(fit_polynomials(nodes, model.cells, model.degree, side));
    if (kind_ == BasisKind::spline) static_cast<void>(fit_splines(nodes, model.cells, model.degree, side));
    if (kind_ == BasisKind::trigonometric) static_cast<void>(fit_waves(nodes, {&model.cells, 1}, side));
    result.window.push_back(nodes.axis.window);
    result.count += nodes.count;
    result.basis.axes.push_back(nodes.axis);
    result.basis.tables.push_back(std::move(side.table));
    result.coefficients.insert(result.coefficients.end(), side.coefficients.begin(), side.coefficients.end());
  }
  return result;
}

}  // namespace projection
}  // namespace levykit
