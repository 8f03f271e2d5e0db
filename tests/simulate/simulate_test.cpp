#include "levykit/simulate/simulate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace levykit {
namespace {

TEST(Simulator, StreamsWhatItRuns) {
  const VectorModel model({Model::parse("meixner:a=1,b=0,d=1"), Model::parse("cgmy:c=0.1,g=2,m=3,y=0.7")},
                          {{1, 0}, {1, 1}, {0, 2}}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 0}});
  const Simulator simulator(model, {.n = 1001, .seed = 1, .paths = 100, .kind = Kind::levels});
  std::vector<double> streamed;
  simulator.stream([&](std::span<const double> rows) { streamed.insert(streamed.end(), rows.begin(), rows.end()); });
  EXPECT_EQ(streamed.size(), 3 * simulator.row_count());
  EXPECT_TRUE(std::ranges::equal(streamed, simulator.run().levels()));
}

TEST(JumpSampler, KeepsToItsRange) {
  const JumpSampler sampler(Model::parse("stable:alpha=1,c_down=1,c_up=1 + listed:sizes=1;2,rates=5;3"), 1, 4);
  EXPECT_NEAR(sampler.rate(), 4.5, 1e-12);
  const std::vector<double> sizes = sampler.sizes({.seed = 1}, 10'000);
  EXPECT_TRUE(std::ranges::all_of(sizes, [](double size) { return std::abs(size) > 1 && std::abs(size) <= 4; }));
  EXPECT_NEAR(std::ranges::count(sizes, 2.0), 30'000, 700);
  EXPECT_NEAR(std::ranges::count_if(sizes, [](double size) { return size < -2; }), 2500, 200);
}

}  // namespace
}  // namespace levykit
