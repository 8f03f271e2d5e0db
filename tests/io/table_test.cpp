#include <fmt/chrono.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "io/table_files.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/io/csv.hpp"
#include "levykit/io/json.hpp"

namespace levykit::io {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

template <class Item>
Item one_of(std::vector<Item> items) {
  return items[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, items.size()))];
}

std::string written(std::int64_t cents, const std::string& group, char decimal) {
  std::string whole = std::to_string(std::abs(cents) / 100);
  for (auto at = std::ssize(whole) - 3; at > 0; at -= 3) whole.insert(at, group);
  return fmt::format("{}{}{}{:02}", cents < 0 ? "-" : "", whole, decimal, std::abs(cents) % 100);
}

RC_GTEST_PROP(Table, WhatIsWrittenInAnyDialectIsReadBack, ()) {
  const auto separator = one_of<std::string>({",", ";", "\t", "|", ", "});
  const auto line_end = one_of<std::string>({"\n", "\r\n", "\r"});
  const auto [group, decimal] =
      one_of<std::pair<std::string, char>>({{"", '.'}, {"", ','}, {",", '.'}, {".", ','}, {" ", ','}});
  const auto pattern = one_of<std::string>(
      {"%FT%T", "%F %TZ", "%d/%m/%Y %T", "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %T", "%b %d, %Y %T", "%Y%m%d %H%M%S"});
  const bool quote_all = one_of<int>({0, 1}) == 1;
  const auto cell = [&](const std::string& text) {
    return quote_all || text.find(separator[0]) != std::string::npos ? '"' + text + '"' : text;
  };
  std::string text = one_of<std::string>({"", "\uFEFF", "A title" + line_end + line_end});
  text += one_of<std::string>({"", cell("Time") + separator + cell("Loss") + line_end});
  std::vector<double> values;
  std::vector<double> times;
  // The 20th of a month, so that day and month are told apart; 1928 is before the epoch.
  auto time = one_of<std::time_t>({1'705'708'800, -1'323'820'800});
  for (const int cents : *rc::gen::nonEmpty<std::vector<int>>()) {
    text += cell(fmt::format(fmt::runtime("{:" + pattern + "}"), fmt::gmtime(time))) + separator +
            cell(written(cents, group, decimal)) + line_end;
    values.push_back(cents / 100.0);
    times.push_back(static_cast<double>(time));
    time += *rc::gen::inRange(0, 200'000);
  }
  RC_LOG() << text;
  const Series series = read_text(text, {}, Kind::events);
  RC_ASSERT(series.values == values);
  RC_ASSERT(series.times == times);
}

TEST(Table, ChunksAreTheWholeSeriesForAnyNumberOfThreads) {
  constexpr int rows = 120'000;
  const ScratchFile file("time,note,price\r\n" + lines_of(rows, [](int i) {
                           return fmt::format("2024-01-30T00:00:00.{:06},{},{}\r", i,
                                              i % 100 == 0 ? "\"two\r\nlines\"" : "a line of text", i);
                         }));
  const Series whole = read_series({file.path});
  ASSERT_EQ(whole.values.size(), rows);
  for (int i = 0; i < rows; ++i) {
    ASSERT_EQ(whole.values[i], i);
    ASSERT_EQ(whole.times[i], 1'706'572'800 + i / 1e6);
    ASSERT_EQ(whole.lines[i], 2 + i + (i + 99) / 100);
  }
  std::map<int, std::vector<std::size_t>> sizes;
  for (const int threads : {1, 2}) {
    const Monitor monitor{.threads = threads};
    const MonitorScope scope(monitor);
    std::vector<std::int64_t> lines;
    read_chunks({file.path}, {}, {}, [&](const Observations& chunk) {
      sizes[threads].push_back(chunk.values.size());
      lines.insert(lines.end(), chunk.lines.begin(), chunk.lines.end());
    });
    EXPECT_EQ(lines, whole.lines);
  }
  EXPECT_GT(sizes[1].size(), 1);
  EXPECT_EQ(sizes[1], sizes[2]);
}

TEST(Table, TheAuditCountsEveryRowAndLinesLeadToTheirFile) {
  const ScratchFile one("date,close\n2024-01-29,N/A\n2024-01-30,1\n,2\n", "one.csv");
  const ScratchFile other("Title\nDatum;Schluss\n31.01.2024;-999,0\n01.02.2024;.\n", "other.csv");
  const Series series = read_series({one.path, other.path});
  const Source& source = series.source;
  EXPECT_EQ(source.rows_used, 2);
  EXPECT_THAT(source.dropped, ElementsAre(FieldsAre("with no value", 2, 2), FieldsAre("with no time", 1, 4)));
  EXPECT_EQ(source.place(series.lines[0]), "line 3 of " + one.path);
  EXPECT_EQ(source.place(series.lines[1]), "line 3 of " + other.path);
  EXPECT_EQ(source.number_format, "decimal point; decimal comma");
  EXPECT_THAT(source.warnings, ElementsAre(FieldsAre("suspected_missing_mark", HasSubstr("line 3 of"))));
}

TEST(Table, ColumnsStayAlignedAndGroupsStayApart) {
  const ScratchFile file("date,firm,x,y\n2024-01-30,A,1,2\n2024-01-30,B,3,\n2024-01-31,A,5,6\n");
  const Columns columns = read_columns({file.path}, {"y"}, {}, true);
  EXPECT_THAT(columns.names, ElementsAre("y", "x"));
  EXPECT_THAT(columns.values, ElementsAre(ElementsAre(2, 6), ElementsAre(1, 5)));
  std::map<std::string, std::vector<double>> groups;
  read_groups({file.path}, "firm", {.value = "x"}, {}, [&](const std::string& key, const Observations& chunk) {
    groups[key].assign(chunk.values.begin(), chunk.values.end());
  });
  EXPECT_THAT(groups, ElementsAre(FieldsAre("A", ElementsAre(1, 5)), FieldsAre("B", ElementsAre(3))));
}

TEST(Csv, TextStaysTextAndNumbersStayNumbers) {
  const Value rows =
      parse_json(R"([{"key": "=1+1", "rate": {"value": -0.1, "lower": null}}, {"key": "a,\"b\""}])", "rows");
  EXPECT_EQ(to_csv(rows), "key,rate,rate_lower\n'=1+1,-0.1,\n\"a,\"\"b\"\"\",,\n");
}

TEST(Json, DeepNestingIsRefused) {
  EXPECT_THAT([] { std::ignore = parse_json(std::string(100'000, '['), "deep.json"); },
              testing::ThrowsMessage<InputError>(HasSubstr("nested")));
}

}  // namespace
}  // namespace levykit::io
