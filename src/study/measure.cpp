#include "study/measure.hpp"

#include <algorithm>
#include <cmath>

#include "core/require.hpp"
#include "pac/sample.hpp"

namespace levykit::study {

Measured mean_of(std::span<const double> draws) {
  return {pac::mean_of(draws), std::sqrt(pac::variance_of(draws) / draws.size())};
}

Measured variance_of(std::span<const double> draws) {
  const double mean = pac::mean_of(draws);
  std::vector<double> squares;
  for (const double draw : draws) squares.push_back((draw - mean) * (draw - mean));
  return mean_of(squares).over(1 - 1.0 / draws.size());
}

Measured share_of(std::size_t hits, std::size_t runs) {
  const double share = static_cast<double>(hits) / runs;
  return {share, std::sqrt(share * (1 - share) / runs)};
}

Measured share_above(std::span<const double> draws, double limit) {
  if (std::isnan(limit)) return {};
  return share_of(std::ranges::count_if(draws, [&](double draw) { return draw > limit; }), draws.size());
}

Measured quantile_of(std::vector<double> draws, double probability) {
  if (draws.empty()) return {};
  std::ranges::sort(draws);
  const auto at = [&](double share) {
    return draws[static_cast<std::size_t>(std::clamp(share * draws.size(), 0.0, draws.size() - 1.0))];
  };
  const double spread = std::sqrt(probability * (1 - probability) / draws.size());
  return {at(probability), (at(probability + spread) - at(probability - spread)) / 2};
}

bool is_within_chance(double share, double chance, std::size_t runs) {
  return chance >= 1 || share <= chance + 3 * std::sqrt(chance * (1 - chance) / runs);
}

StudyColumn share_column(std::string name) { return {.name = std::move(name), .is_share = true}; }

namespace {

/// Errors stay empty until the first measured value.
void append(std::vector<double>& values, std::vector<double>& errors, Measured cell) {
  if (!errors.empty() || !std::isnan(cell.error)) {
    errors.resize(values.size(), not_applicable);
    errors.push_back(cell.error);
  }
  values.push_back(cell.value);
}

}  // namespace

void add_row(StudyTable& table, std::string label, std::initializer_list<Measured> cells) {
  table.labels.push_back(std::move(label));
  auto column = table.columns.begin();
  for (const Measured& cell : cells) {
    append(column->values, column->errors, cell);
    ++column;
  }
}

void add_point(StudyCurve& curve, double x, Measured y) {
  curve.x.push_back(x);
  append(curve.y, curve.errors, y);
}

Study start(std::string name, const StudyRuns& options) {
  require(options.runs >= 10 && options.runs <= 10'000'000, "`--runs` is {}; it must be from 10 to 10,000,000",
          options.runs);
  return {.name = std::move(name), .runs = options.runs, .seed = static_cast<std::int64_t>(options.seed)};
}

void require_affordable(double draws) {
  constexpr double most = 2e10;
  require(draws <= most,
          "this study needs {:.2g} random draws, and the most is {:.0e}; lower `--runs` or the time simulated", draws,
          most);
}

}  // namespace levykit::study
