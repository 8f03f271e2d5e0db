#include "likelihood/cell_sums.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "support/every_target.hpp"

namespace levykit::likelihood {
namespace {

TEST(CellSums, OnAGridTheTotalFollowsPanjersRecursion) {
  constexpr std::size_t cells = 30;
  std::vector<double> edges(cells + 1);
  std::iota(edges.begin(), edges.end(), 0.5);
  std::vector<double> rates(cells);
  for (std::size_t i = 0; i < cells; ++i) rates[i] = 1.5 * std::pow(0.5, i);
  std::vector<double> direct{std::exp(-std::reduce(rates.begin(), rates.end()))};
  for (std::size_t total = 1; total <= cells; ++total) {
    double sum = 0;
    for (std::size_t size = 1; size <= total; ++size)
      sum += static_cast<double>(size) * rates[size - 1] * direct[total - size];
    direct.push_back(sum / static_cast<double>(total));
  }

  const std::vector<double> law = CellSums(edges).compound(rates);
  for (std::size_t total = 0; total <= cells; ++total) EXPECT_NEAR(law[total] / direct[total], 1, 0.005) << total;
  EXPECT_NEAR(std::reduce(law.begin(), law.end()), 1, 1e-12);
}

TEST(CellSums, OnAGridEachMeasureIsConvolvedAsByADirectSum) {
  testing::on_every_target([] {
    constexpr std::size_t length = 22;
    constexpr std::size_t count = 11;
    std::vector<double> edges(length - 1);
    std::iota(edges.begin(), edges.end(), 0.5);
    std::vector<double> all((count + 1) * length);
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::sin(static_cast<double>(i * i));
    std::vector<double> direct(count * length);
    for (std::size_t i = 0; i < direct.size(); ++i)
      for (std::size_t j = 0; j < length; ++j)
        direct[i - i % length + std::min(i % length + j, length - 1)] += all[length + i] * all[j];

    CellSums(edges).convolve(std::span(all).first(length), std::span(all).subspan(length));
    for (std::size_t i = 0; i < direct.size(); ++i) EXPECT_NEAR(all[length + i], direct[i], 1e-11);
  });
}

TEST(CellSums, TheJumpsOfAGammaProcessAddUpToItsLaw) {
  constexpr std::size_t cells = 600;
  std::vector<double> edges;
  for (std::size_t i = 0; i <= cells; ++i) edges.push_back(1e-5 * std::pow(3e6, static_cast<double>(i) / cells));
  std::vector<double> rates(cells);
  for (std::size_t i = 0; i < cells; ++i) rates[i] = 2 * (std::expint(-edges[i + 1]) - std::expint(-edges[i]));

  std::vector<double> below = CellSums(edges).compound(rates);
  std::partial_sum(below.begin(), below.end(), below.begin());
  for (std::size_t i = 0; i <= cells; ++i)
    EXPECT_NEAR(below[i], 1 - (1 + edges[i]) * std::exp(-edges[i]), 0.001) << edges[i];
}

}  // namespace
}  // namespace levykit::likelihood
