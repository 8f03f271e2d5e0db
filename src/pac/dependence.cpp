#include "pac/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/random.hpp"
#include "numerics/special.hpp"
#include "pac/sample.hpp"

namespace levykit::pac {
namespace {

constexpr double level = 0.01;
constexpr std::size_t fewest_rows = 20;

/// Each value's rank among 63 evenly spread ones, less the mean rank: as good as full ranks, without the sort.
std::vector<double> centred_ranks(std::span<const double> values) {
  std::array<double, 63> marks{};
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = values[i * values.size() / marks.size()];
  std::ranges::sort(marks);
  std::vector<double> ranks(values.size());
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    std::size_t rank = 0;
    for (std::size_t half = 32; half > 0; half /= 2) rank += half * (marks[rank + half - 1] < values[i]);
    ranks[i] = static_cast<int>(rank);
  }
  const double mean = mean_of(ranks);
  for (double& rank : ranks) rank -= mean;
  return ranks;
}

double lagged_product(std::span<const double> values, std::size_t lag) {
  const auto later = values.subspan(lag);
  return std::transform_reduce(later.begin(), later.end(), values.begin(), 0.0);
}

double chi_square_tail(double statistic, std::size_t degrees) {
  return numerics::gamma_survival(degrees / 2.0, statistic / 2);
}

double ljung_box(std::span<const double> ranks, double squares) {
  const std::size_t lags = std::min<std::size_t>(10, ranks.size() / 10);
  const auto n = static_cast<double>(ranks.size());
  double statistic = 0;
  for (std::size_t lag = 1; lag <= lags; ++lag)
    statistic += std::pow(lagged_product(ranks, lag) / squares, 2) / (n - lag);
  return chi_square_tail(n * (n + 2) * statistic, lags);
}

double kruskal_wallis(std::span<const double> ranks, double squares) {
  const std::size_t blocks = std::min<std::size_t>(20, ranks.size() / 10);
  double between = 0;
  for (std::size_t i = 0; i < blocks; ++i) {
    const std::size_t begin = i * ranks.size() / blocks;
    const auto block = ranks.subspan(begin, (i + 1) * ranks.size() / blocks - begin);
    between += block.size() * std::pow(mean_of(block), 2);
  }
  return chi_square_tail((ranks.size() - 1.0) * between / squares, blocks - 1);
}

/// The circular block bootstrap of the mean, at the block length that shows the most variance.
void add_bootstrap(std::span<const double> losses, SerialDependence& result) {
  const std::size_t n = losses.size();
  const double mean = mean_of(losses);
  std::vector<double> running(n + 1);
  for (std::size_t i = 0; i < n; ++i) running[i + 1] = running[i] + losses[i] - mean;
  // The centred losses sum to 0, so a block that wraps round needs no more than this.
  const auto block_sum = [&](std::size_t start, std::size_t length) {
    return running[start + length < n ? start + length : start + length - n] - running[start];
  };
  std::size_t length = 1;
  double most = 0;
  for (std::size_t tried = std::max<std::size_t>(2, n / 256); tried <= n / 8; tried *= 2) {
    double squares = 0;
    for (std::size_t start = 0; start < n; ++start) squares += block_sum(start, tried) * block_sum(start, tried);
    if (squares / tried > most) std::tie(most, length) = std::pair(squares / tried, tried);
  }

  const std::size_t blocks = n / length;
  numerics::RandomStream random(0);
  std::vector<double> errors(2000);
  for (double& error : errors)
    for (std::size_t i = 0; i < blocks; ++i)
      error += block_sum(static_cast<std::size_t>(random.uniform() * n), length) / (blocks * length);
  std::ranges::sort(errors);
  // With few blocks their spread is itself uncertain and biased low, as in Student's interval.
  const double widening = numerics::student_quantile(blocks - 1.0, 0.975) / numerics::normal_quantile(0.975) *
                          std::sqrt(blocks / (blocks - 1.0));
  result.block_length = static_cast<std::int64_t>(length);
  result.bootstrap = {mean, std::max(0.0, mean + widening * errors[errors.size() / 40]),
                      mean + widening * errors[errors.size() - 1 - errors.size() / 40]};
}

}  // namespace

SerialDependence test_dependence(std::span<const double> losses) {
  SerialDependence result;
  if (losses.size() < fewest_rows) return result;
  const std::vector<double> ranks = centred_ranks(losses);
  const double squares = lagged_product(ranks, 0);
  if (squares == 0) return result;
  result.autocorrelation = lagged_product(ranks, 1) / squares;
  result.p_value = std::min(1.0, 2 * std::min(ljung_box(ranks, squares), kruskal_wallis(ranks, squares)));
  result.shows = result.p_value < level;
  if (result.shows) add_bootstrap(losses, result);
  return result;
}

}  // namespace levykit::pac
