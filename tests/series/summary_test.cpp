#include "levykit/series/summary.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>
#include <random>

#include "levykit/series/increments.hpp"
#include "levykit/series/reading.hpp"
#include "levykit/series/size_tail.hpp"

namespace levykit {
namespace {

constexpr double monday = 1'609'718'400;  // 4 January 2021

/// A random walk at these times.
Series walk(const std::vector<double>& times) {
  std::mt19937_64 engine(2);
  Series series{.times = times, .axis = TimeAxis::timestamps};
  double price = 100;
  for (std::size_t i = 0; i < times.size(); ++i)
    series.values.push_back(price *= std::exp(std::normal_distribution(0.0, 1e-3)(engine)));
  return series;
}

std::vector<double> sessions(int days, int days_a_week, int bars, double spacing, double start = monday) {
  std::vector<double> times;
  for (int day = 0; day < days; ++day)
    for (int bar = 0; bar < bars && day % 7 < days_a_week; ++bar)
      times.push_back(start + day * seconds_per_day + bar * spacing);
  return times;
}

double days_observed(const std::vector<double>& times) {
  return increments_of(walk(times).view(), {}).duration * 365.25;
}

TEST(Calendar, SessionsStandForTheirShareOfTheWeek) {
  EXPECT_NEAR(days_observed(sessions(2, 5, 79, 300, monday + 34'200)), 2 * 7.0 / 5, 0.02);
  EXPECT_NEAR(days_observed(sessions(70, 5, 79, 300, monday + 34'200)), 70, 0.02);
  EXPECT_NEAR(days_observed(sessions(70, 4, 79, 300, monday + 34'200)), 70, 0.02);
  EXPECT_NEAR(days_observed(sessions(3, 7, 24, 3600)), 3 - 1.0 / 24, 1e-9);
  EXPECT_NEAR(days_observed(sessions(701, 5, 1, 0)), 700, 1e-9);
}

TEST(Calendar, AHoleIsNeitherTimeNorAMove) {
  std::vector<double> times = sessions(700, 7, 1, 0);
  std::erase_if(times, [](double time) {
    return time > monday + 100 * seconds_per_day && time < monday + 400 * seconds_per_day;
  });
  const Increments increments = increments_of(walk(times).view(), {});
  EXPECT_EQ(increments.sizes.size(), times.size() - 2);
  EXPECT_NEAR(increments.duration * 365.25, 399, 1e-9);
  EXPECT_EQ(increments.warnings.at(0).code, "hole");
}

TEST(Calendar, DaysThenMinutesAreEachTakenOnTheirOwnTerms) {
  std::vector<double> times = sessions(700, 5, 1, 0, monday + 57'600);
  const std::size_t daily = times.size();
  for (const double time : sessions(70, 5, 79, 300, monday + 700 * seconds_per_day + 34'200)) times.push_back(time);
  const Increments increments = increments_of(walk(times).view(), {});
  EXPECT_EQ(increments.sizes.size(), times.size() - 1);
  EXPECT_EQ(
      std::count(increments.closed.begin(), increments.closed.begin() + static_cast<std::ptrdiff_t>(daily) - 1, 1), 0);
  EXPECT_NEAR(std::ranges::count(increments.closed, 1), 50, 1);
  EXPECT_NEAR(increments.duration * 365.25, 770, 2);
}

TEST(Ties, TheLastPriceAtATimeWinsWhicheverWayTheRowsRun) {
  Series series{{1, 2, 4, 100, 8, 16}, {0, 0, 1, 2, 2, 3}, TimeAxis::numbers};
  for (int turn = 0; turn < 2; ++turn) {
    const Increments increments = increments_of(series.view(), {.kind = Kind::levels});
    EXPECT_THAT(increments.sizes, ::testing::ElementsAre(2, 4, 8));
    EXPECT_EQ(increments.input.ties, 2);
    std::ranges::reverse(series.values);
    std::ranges::reverse(series.times);
  }
}

TEST(Events, PastTheListsLimitTheLargestStayExactAndAllAreCounted) {
  std::mt19937_64 engine(4);
  for (const double rounding : {0.0, 2.0}) {
    std::vector<double> sizes(450'000);
    for (double& size : sizes) size = std::normal_distribution()(engine);
    if (rounding > 0)
      std::ranges::transform(sizes, sizes.begin(), [&](double size) { return rounding * std::round(size / rounding); });
    const Piece piece = summarize({sizes}, {.series = {.kind = Kind::events}}).pieces.at(0);
    const JumpSample sample = jumps_beyond(piece, {}, 1);
    EXPECT_EQ(sample.count(), sizes.size() - std::ranges::count(sizes, 0.0));
    EXPECT_NEAR(SizeTail::of(sample, -1).beyond(0.3),
                std::ranges::count_if(sizes, [](double size) { return size < -0.3; }), 30);

    const auto magnitude = [](double size) { return std::abs(size); };
    std::ranges::sort(sizes, std::greater{}, magnitude);
    ASSERT_EQ(sample.sizes.size(), Piece::most_jumps);
    EXPECT_EQ(std::abs(std::ranges::min(sample.sizes, {}, magnitude)), std::abs(sizes[Piece::most_jumps - 1]));
  }
}

RC_GTEST_PROP(Pieces, JoinedAtAnyRowsHaveEveryMoveOnce, (bool with_margins)) {
  static const Series whole = walk(sessions(14, 5, 79, 300, monday + 34'200));
  const std::size_t size = whole.values.size();
  const std::size_t cut = *rc::gen::inRange<std::size_t>(160, size - 160);
  const std::size_t margin = with_margins ? 50 : 0;
  const auto part = [&](std::size_t from, std::size_t to, Margins margins) {
    return summarize(
        {std::span(whole.values).subspan(from, to - from), std::span(whole.times).subspan(from, to - from), whole.axis},
        {}, margins);
  };
  const Piece piece = join({part(0, cut + margin, {0, margin}), part(cut - margin, size, {margin, 0})}).pieces.at(0);
  RC_ASSERT(piece.input.values == std::ssize(whole.values));
  RC_ASSERT(piece.totals.closed_moves == 9);
  RC_ASSERT(open_moves(piece) == 780);
  RC_ASSERT(std::abs(piece.totals.net_move - std::log(whole.values.back() / whole.values.front())) < 1e-12);
}

}  // namespace
}  // namespace levykit
