#include "levykit/core/options.hpp"

#include <gmock/gmock.h>

#include "levykit/core/error.hpp"
#include "levykit/series/observations.hpp"

namespace levykit {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Options, TextSetsTypedMembers) {
  SeriesOptions series;
  const auto options = options_of(series);
  set_option(options, "kind", {"events"});
  set_option(options, "step", {"2.5e-1"});
  EXPECT_EQ(series.kind, Kind::events);
  EXPECT_EQ(series.step, 0.25);
}

TEST(Options, MistakesNameTheFlagAndTheRemedy) {
  SeriesOptions series;
  const auto options = options_of(series);
  EXPECT_THAT([&] { set_option(options, "kind", {"event"}); },
              ThrowsMessage<InputError>(HasSubstr("`--kind` is \"event\"; it must be one of prices, levels")));
  EXPECT_THAT([&] { set_option(options, "duraton", {1.0}); },
              ThrowsMessage<InputError>(HasSubstr("did you mean duration?")));
}

TEST(Convert, AResultComesBackWhole) {
  Input input{.values = 7, .first = {{-86'399.25, true}, 3}, .last = {{2.5, false}, 4}};
  input.source.warnings = {{"code", "message"}};
  const auto copy = from_value<Input>(to_value(input, Detail::whole), "input");
  EXPECT_EQ(copy.values, 7);
  EXPECT_EQ(copy.first.time.text(), "1969-12-31 00:00:00.750");
  EXPECT_EQ(copy.last.time.value, 2.5);
  EXPECT_EQ(copy.source.warnings.at(0).message, "message");
  EXPECT_EQ(to_value(input).at("source", "").find("warnings"), nullptr);
}

}  // namespace
}  // namespace levykit
