#include "series/scale_kernels.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "levykit/series/move_table.hpp"
#include "support/every_target.hpp"

namespace levykit::series {
namespace {

/// Normal moves within 3, so that only the two jumps put among them are truncated.
std::vector<double> moves_with_jumps() {
  std::mt19937_64 engine(1);
  std::vector<double> moves(403);
  for (double& move : moves) move = std::clamp(std::normal_distribution()(engine), -2.5, 2.5);
  moves[100] = 50;
  moves[401] = -1e9;
  return moves;
}

TEST(ScaleKernels, LogReturnsAreExactForSmallAndLargeMoves) {
  testing::on_every_target([] {
    std::vector<double> prices{100};
    for (int i = 0; i < 37; ++i) prices.push_back(prices.back() * (i % 19 == 5 ? 0.02 : 1 + 5e-4 * i));
    std::vector<double> out(prices.size() - 1);
    differences(prices, true, out.data());
    for (std::size_t i = 0; i < out.size(); ++i) EXPECT_NEAR(out[i], std::log(prices[i + 1] / prices[i]), 2e-15);
    differences(prices, false, out.data());
    EXPECT_EQ(out.back(), prices.back() - prices[prices.size() - 2]);
  });
}

TEST(ScaleKernels, LocalDeviationsLeaveOutThePointAndTheJumps) {
  testing::on_every_target([] {
    const std::vector<double> moves = moves_with_jumps();
    std::vector<double> deviations;
    local_deviations(moves, 2, 4, 1e-9, deviations);
    for (int i = 0; i < std::ssize(moves); ++i) {
      double squares = 0;
      double count = 0;
      for (int j = 0; j < std::ssize(moves); ++j) {
        if (std::abs(j / 16 - i / 16) > 4 || j == i || std::abs(moves[j]) > 3) continue;
        squares += 4 * moves[j] * moves[j];
        count += 1;
      }
      ASSERT_NEAR(deviations[i], std::sqrt(squares / count / 0.99893), 1e-10) << i;
    }
  });
}

TEST(ScaleKernels, KeysMatchTheScalarDefinitions) {
  testing::on_every_target([] {
    std::vector<double> moves = moves_with_jumps();
    moves[7] = 0;
    std::vector<double> deviations(moves.size(), 0.71);
    std::vector<std::int32_t> keys(moves.size());
    std::vector<std::uint32_t> beyond;
    score_keys(moves, 2, deviations.data(), 64, keys.data(), beyond);
    EXPECT_THAT(beyond, ::testing::ElementsAre(100, 401));
    EXPECT_THAT(deviations, ::testing::Each(23.0 / 32));
    for (std::size_t i = 0; i < moves.size(); ++i) {
      const double cell = std::clamp(std::nearbyint(16 * moves[i] / (23.0 / 16)), -128.0, 128.0);
      ASSERT_EQ(keys[i], MoveTable::Levels::below(23.0 / 32) * keys_per_level + cell + score_offset);
    }

    const KeyRange range = size_keys(moves, 0.3, keys.data());
    for (std::size_t i = 0; i < moves.size(); ++i) ASSERT_EQ(keys[i], SizeCells::key_of(moves[i], 0.3));
    std::erase(keys, 0);
    EXPECT_EQ(range.least, std::ranges::min(keys));
    EXPECT_EQ(range.most, std::ranges::max(keys));

    std::vector<double> sums;
    find_long_moves(moves, deviations.data(), 20, sums);
    EXPECT_THAT(sums, ::testing::ElementsAre((moves[100] + moves[101]) + (moves[102] + moves[103])));

    beyond.clear();
    find_at_least(moves, 50, beyond);
    EXPECT_THAT(beyond, ::testing::ElementsAre(100, 401));
  });
}

}  // namespace
}  // namespace levykit::series
