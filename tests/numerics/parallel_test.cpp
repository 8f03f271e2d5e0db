#include "numerics/parallel.hpp"

#include <gmock/gmock.h>

#include "levykit/core/error.hpp"
#include "levykit/core/monitor.hpp"

namespace levykit::numerics {
namespace {

TEST(Parallel, ChunksCoverEachItemOnce) {
  std::vector<int> visits(1001);
  parallel_chunks(visits.size(), 64, [&](std::size_t, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) ++visits[i];
  });
  EXPECT_THAT(visits, ::testing::Each(1));
}

TEST(Parallel, TheFirstFailureIsTheOneReported) {
  const auto fail_from_seven = [](std::size_t i) {
    if (i >= 7) throw InputError(std::to_string(i));
  };
  for (int run = 0; run < 200; ++run)
    EXPECT_THAT([&] { parallel_for(100, fail_from_seven); },
                ::testing::ThrowsMessage<InputError>(::testing::StrEq("7")));
}

TEST(Parallel, AMonitorStopsTheWork) {
  int done = 0;
  const Monitor monitor{.threads = 1, .should_stop = [&] { return done == 3; }};
  const MonitorScope scope(monitor);
  EXPECT_THROW(parallel_for(100, [&](std::size_t) { ++done; }), Interrupted);
  EXPECT_EQ(done, 3);
}

}  // namespace
}  // namespace levykit::numerics
