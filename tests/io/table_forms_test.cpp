#include <gmock/gmock.h>

#include "io/table_files.hpp"

namespace levykit::io {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double day = 86'400;
constexpr double january_30 = 1'706'572'800;  // 2024, by `date -ud 2024-01-30 +%s`

struct Case {
  std::string text;
  ReadOptions options;
};

TEST(TableForms, EveryLayoutGivesTheSameRows) {
  const std::vector<Case> cases{
      {"date,close\n2024-01-30,1.5\n2024-01-31,1234.5"},
      {"\uFEFFdate;close\r\n2024-01-30;1,5\r\n\r\n2024-01-31;1.234,5\r\n;\r\n"},
      {"date\tclose\r2024-01-30\t1.5\r2024-01-31\t1,234.5\r"},
      {"date|close|\n2024-01-30|1.5|\n2024-01-31|1234.5|\n"},
      {"sep=;\ndate;close\n2024-01-30;1.5\n2024-01-31;1234.5\n"},
      {"Date        Adj Close  Open\n----------  ---------  ----\n2024-01-30        1.5     9\n2024-01-31    1,234.5   "
       "  9\n"},
      {"Date          Close\nJan 30, 2024    1.5\nJan 31, 2024  1234.5\n"},
      {"\"date\" \"close\"\n\"1\" 2024-01-30 1.5\n\"2\" 2024-01-31 1234.5\n"},
      {"\"\",\"date\",\"x\"\n\"1\",2024-01-30,1.5\n\"2\",2024-01-31,1234.5\n"},
      {",0\n2024-01-30,1.5\n2024-01-31,1234.5\n"},
      {"Prices, daily\nExported:,2024-02-01\nRows,2\n\nDate,Close\n,USD\n2024-01-30,1.5\n2024-01-31,1234.5\n"},
      {"2024-02-01,\ndate,close\n2024-01-30,1.5\n2024-01-31,1234.5\n"},
      {"Trades,,\n\"1,706,572,800\",1.5,7\n\"1,706,659,200\",1234.5,7\n"},
      {"trade_date,x\n45321,1.5\n45322,1234.5\n"},
      {"Daily prices\n2024-01-30,1.5\n2024-01-31,1234.5\n"},
      {"# from a script\n# date close\n2024-01-30 1.5\n# a note\n2024-01-31 1234.5\n"},
      {"date,close\n2024-01-30,1.5\ndate,close\n2024-01-31,1234.5\nTotal,1236\n\nSource: a bank, 2024\n"},
      {"date,note,close\n2024-01-30,\"two\nlines, \"\"quoted\"\"\",1.5\n2024-01-31,5\" pipe,1234.5\n"},
      {"date, close\n2024-01-30, 1.5 \n 2024-01-31 , \"1,234.5\"\n"},
      {"date,close,note\n2024-01-30,1.5\n2024-01-31,1234.5\n2024-02-01,,shut\n"},
      {"Date,Open,Close,\n2024-01-30,00:00,9,1.5,\n2024-01-31,00:00,9,1234.5,\n"},
      {"<TICKER>,<DATE>,<TIME>,<CLOSE>,<VOL>\nA,20240130,0,1.5,7\nA,20240131,0,1234.5,7\n"},
      {"day,month,year,rain\n30,1,2024,1.5\n31,Jan,2024,1234.5\n"},
      {"date,1,2\n2024-01-30,9,1.5\n2024-01-31,9,1234.5\n", {.value = "2"}},
      {"Price,Close,Close\nTicker,A,B\nDate,,\n2024-01-30,9,1.5\n2024-01-31,9,1234.5\n", {.value = "close b"}},
      {"date,close\n2024-01-29,-999\n2024-01-30,1.5\n2024-01-31,1234.5\n2024-02-01,x\n", {.missing = {"-999", "x"}}},
      {"date,symbol,close\n2024-01-30,A,1.5\n2024-01-30,B,7\n2024-01-31,A,1234.5\n", {.where = {"symbol=A"}}},
      {"date;close\n2024-01-30;\xA3"
       "1.5\n2024-01-31;\xA3"
       "1234.5\n",
       {.encoding = "windows-1252"}}};
  for (const auto& [text, options] : cases) {
    SCOPED_TRACE(text);
    Series series;
    EXPECT_NO_THROW(series = read_text(text, options));
    EXPECT_THAT(series.values, ElementsAre(1.5, 1234.5));
    EXPECT_THAT(series.times, ElementsAre(january_30, january_30 + day));
  }
}

TEST(TableForms, NumbersInEveryDress) {
  const std::vector<std::pair<std::string, double>> cases{
      {"+1.5e3", 1500},           {"$1,234.50", 1234.5}, {"-$1,234.50", -1234.5},  {"($1,234.50)", -1234.5},
      {"1.234,5 €", 1234.5},      {"1 234,5", 1234.5},   {"1\u202F234,5", 1234.5}, {"1'234.5", 1234.5},
      {"12,34,567.5", 1234567.5}, {"1.1%", 0.011},       {"−0,5 %", -0.005},       {"12.5-", -12.5},
      {"USD 12.5", 12.5},         {"12.5 mm", 12.5},     {"1.234.567", 1234567},   {".5", 0.5}};
  for (const auto& [cell, number] : cases)
    EXPECT_THAT(read_text("date;x\n2024-01-30;" + cell).values, ElementsAre(number)) << cell;
  EXPECT_THAT(read_text("price\n100,5\n101\n99,25\n").values, ElementsAre(100.5, 101, 99.25));
  EXPECT_THAT(read_text("1,100\n2,101\n3,99\n").values, ElementsAre(100, 101, 99));
  EXPECT_THAT(read_text("kind,loss\nfire,1\nflood,2\nTotal,3\n", {}, Kind::events).values, ElementsAre(1, 2));
}

TEST(TableForms, TimesInEveryForm) {
  const double time = january_30 + 15 * 3600 + 4 * 60;
  for (const char* cell : {"2024-01-30T15:04:00",
                           "2024-01-30 15:04",
                           "2024-01-30T15:04:00.000Z",
                           "2024-01-30T20:34:00+05:30",
                           "2024-01-30 10:04:00 -0500",
                           "2024-01-30 10:04:00 EST",
                           "2024/1/30 3:04 PM",
                           "1/30/2024 03:04:00 pm",
                           "30.01.2024 16:04:00.000 GMT+0100",
                           "30-Jan-24 15:04",
                           "30JAN2024:15:04:00",
                           "20240130-15:04:00.000",
                           "Tue, 30 Jan 2024 15:04:00 GMT",
                           "January 30th, 2024 15:04",
                           "30. Januar 2024 15.04",
                           "2024年1月30日 15:04",
                           "20240130T150400Z",
                           "202401301504",
                           "20240130150400",
                           "20240130;1504",
                           "2024.01.30;15:04",
                           "45321;15:04",
                           "45321.627777778",
                           "1706627040",
                           "2024.01.30D15:04:00",
                           "30.01.2024 15:04 - 30.01.2024 16:04",
                           "20240130 15:04:00 US/Eastern",
                           "1706627040.0",
                           "1706627040000",
                           "1706627040000000000"}) {
    const std::string header = std::string_view(cell).find(';') == std::string::npos ? "date;x\n" : "date;time;x\n";
    Series series;
    EXPECT_NO_THROW(series = read_text(header + cell + ";1\n" + cell + ";2\n")) << cell;
    EXPECT_THAT(series.times, ElementsAre(time, time)) << cell;
  }
  for (const char* month : {"2024-01", "Jan 2024", "01/2024", "202401", "2024M01", "2024-Q1"})
    EXPECT_THAT(read_text(fmt::format("date,x\n{},1", month)).times, ElementsAre(january_30 - 29 * day)) << month;
  EXPECT_THAT(
      read_text("when,x\nTue Jan 30 15:04:00 2024,1", {.time = {"when"}, .time_format = "%a %b %d %H:%M:%S %Y"}).times,
      ElementsAre(time));
  EXPECT_THAT(read_text("date,x\n01/02/2024 00:01,1", {.time_format = "%d/%m/%Y"}).times,
              ElementsAre(january_30 + 2 * day + 60));
  EXPECT_THAT(read_text("date,x\n01022024,1", {.time_format = "%d%m%Y"}).times, ElementsAre(january_30 + 2 * day));
  const std::string days = lines_of(30, [](int i) { return fmt::format("2024-01,2024-01-{:02},1", i + 1); });
  EXPECT_EQ(read_text("month,date,x\n" + days).times.back(), january_30);
  EXPECT_THAT(read_text("date time x\n1/30/2024 3:04 PM 1").times, ElementsAre(time));
  const Series plain = read_text("time,value\n0,1\n0.5,2\n");
  EXPECT_EQ(plain.axis, TimeAxis::numbers);
  EXPECT_THAT(plain.times, ElementsAre(0, 0.5));
  EXPECT_EQ(read_text("close,volume\n1,1706627040\n2,1706627041\n").axis, TimeAxis::none);
}

TEST(TableForms, EpochsMayCross1970AndChangeUnit) {
  const auto time = [](int i) { return (i - 300) * 5 * day; };
  const Series series = read_text("timestamp,x\n" + lines_of(4000, [&](int i) {
                                    return fmt::format("{:.0f},1", time(i) * (i < 3000 ? 1e3 : i < 3500 ? 1 : 1e9));
                                  }));
  for (int i = 0; i < 4000; ++i) ASSERT_EQ(series.times.at(i), time(i)) << i;
}

TEST(TableForms, ShortYearsStayInOneRun) {
  const Series series = read_text(lines_of(70, [](int i) { return fmt::format("1/30/{:02},1", (55 + i) % 100); }));
  EXPECT_TRUE(std::ranges::is_sorted(series.times));
  EXPECT_EQ(series.times.back(), january_30);
  const std::string january = lines_of(30, [](int i) { return fmt::format("24-01-{:02},1", i + 1); });
  EXPECT_EQ(read_text("23-12-31,1\n" + january).times.back(), january_30);
  EXPECT_THAT(refusal_of(january), HasSubstr("more than one order"));
}

TEST(TableForms, ReadsOnUntilTheFormIsSettled) {
  const std::string doubtful = lines_of(40'000, [](int /*i*/) { return std::string("01/02/2024;1.234"); });
  const Series series = read_text(doubtful + "13/02/2024;1.234,5\n");
  EXPECT_EQ(series.values.front(), 1234);
  EXPECT_EQ(series.times.front(), january_30 + 2 * day);
  EXPECT_THAT(refusal_of(doubtful), HasSubstr("`--time-format day-first`"));
  EXPECT_THAT(refusal_of(doubtful, {.time_format = "day-first"}), HasSubstr("`--decimal"));
}

TEST(TableForms, ZonesAndSessions) {
  const std::vector<std::string> autumn{"00:00", "01:00", "01:00", "02:00"};
  for (const bool backwards : {false, true}) {
    const auto row = [&](int i) { return "2024-11-03 " + autumn[backwards ? 3 - i : i] + ",1"; };
    const Series series = read_text(lines_of(4, row), {.timezone = "America/New_York"});
    for (int i = 0; i < 4; ++i) EXPECT_EQ(series.times.at(backwards ? 3 - i : i), 1'730'606'400 + 3600 * i);
  }
  EXPECT_THAT(refusal_of("2024-03-10 02:30,1", {.timezone = "America/New_York"}), HasSubstr("skip 2024-03-10 02:30"));
  const std::string hours = lines_of(72, [](int i) { return fmt::format("{},{}", 1'706'572'800 + 3600 * i, i); });
  EXPECT_THAT(
      read_text(hours, {.from = "2024-01-31", .to = "2024-01-31", .session = "09:30-11:00 America/New_York"}).values,
      ElementsAre(39, 40));
  EXPECT_THAT(read_text(hours, {.to = "2024-01", .session = "23:00-00:00"}).values, ElementsAre(0, 23, 24, 47));
  EXPECT_THAT(read_text("2024-01-30T09:00-05:00,1\n2024-01-30T10:00-05:00,2", {.session = "09:30-16:00"}).values,
              ElementsAre(2));
}

TEST(TableForms, ARowOutOfFormIsRefusedByLine) {
  const std::string rows = lines_of(30, [](int i) { return fmt::format("2024-01-{:02},{}.25,7", i + 1, 100 + i); });
  for (const char* row :
       {"2024-02-30,1,7", "01/02/2024,1,7", "2024-02-01T00:00Z,1,7", "2024-02-01,4o,7", "2024-02-01,inf,7",
        "2024-02-01,\"1,5\",7", "2024-02-01,\"1,234\",7", "2024-02-01,5%,7", "2024-02-01,1.2M,7",
        "2024-02-01,4,000.5,7", "2024-02-01,40", "2024-02-01,1,\"open", "a note"}) {
    EXPECT_THAT(refusal_of("date,close,size\n" + rows + row + "\n" + rows), HasSubstr("line 32 of")) << row;
  }
  EXPECT_THAT(refusal_of("date,close,size\n2024-13-45,1,7\n" + rows), HasSubstr("line 2 of"));
  EXPECT_THAT(refusal_of("close\n4o\n1\n2\n3\n"), HasSubstr("line 2 of"));
}

TEST(TableForms, RefusalsNameTheRemedy) {
  EXPECT_THAT(refusal_of("date,close\n2024-01-30,4000,5\n2024-01-31,4001,5\n"), HasSubstr("names 2 columns"));
  EXPECT_THAT(refusal_of("100,5\n99,25\n101,75\n"), HasSubstr("`--separator none`"));
  EXPECT_THAT(refusal_of("date,close\n2024-01-30,1", {.value = "clsoe"}), HasSubstr("did you mean close?"));
  EXPECT_THAT(refusal_of("date,close\nweek 1,1\nweek 2,2\n"), HasSubstr("`--time-format`"));
  EXPECT_THAT(refusal_of("time,x\n15:00,1\n16:00,2\n09:00,3\n"), HasSubstr("no column gives the date"));
  EXPECT_THAT(refusal_of("date,x\n30012024,1\n31012024,2\n"), HasSubstr("`--time-format`"));
  EXPECT_THAT(refusal_of("PAR1...."), HasSubstr("Parquet"));
  EXPECT_THAT(refusal_of(std::string("\xFF\xFEx\0", 4)), HasSubstr("`--encoding utf-16`"));
  EXPECT_THAT(refusal_of("x\n1\n" + std::string(6 << 20, '1')), HasSubstr("longer than"));
  EXPECT_THAT(refusal_of(std::string(30'000, ',') + "1", {.separator = ","}), HasSubstr("more than 20000 columns"));
  EXPECT_THAT(refusal_of("date,a\x1b[2J,b\n2024-01-30,1,2"), HasSubstr("a\\x1b[2J"));
}

TEST(TableForms, SeveralSeriesAreNeverReadAsOne) {
  const auto stamp = [](int i) { return 1'706'572'800 + 60 * i; };
  const auto stacked = [&](int i) {
    return fmt::format("{},{},{}", stamp(i % 30'000), i < 30'000 ? "A" : "B", 100 + i % 7);
  };
  const auto panel = [&](int i) { return fmt::format("{},{},{}", stamp(i / 2), i % 2 == 0 ? "A" : "B", 100 + i % 7); };
  const auto feed = [&](int i) {
    return fmt::format("{},{},{}", stamp(i), i % 3 == 0 ? "A" : "B", (i % 3 == 0 ? 900 : 100) + i % 2);
  };
  for (const std::string& rows : {lines_of(60'000, stacked), lines_of(200, panel), lines_of(200, feed)}) {
    EXPECT_THAT(refusal_of("time,ticker,price\n" + rows), HasSubstr("`--where ticker=A`"));
    EXPECT_THAT(refusal_of("time,firm,price\n" + rows), HasSubstr("`--where firm=A`"));
    EXPECT_THAT(refusal_of(rows, {.value = "3"}), HasSubstr("`--where 2=A`"));
  }
  const auto trades = [&](int i) {
    return fmt::format("{},{},{}", stamp(i / 3), i % 5 < 2 ? "buy" : "sell", i % 5 < 2 ? 100.01 : 100);
  };
  EXPECT_EQ(read_text("time,side,price\n" + lines_of(500, trades)).values.size(), 500);

  const ScratchFile one(lines_of(50, [&](int i) { return fmt::format("{},{}", stamp(i), 100 + i); }), "one.csv");
  const ScratchFile other(lines_of(50, [&](int i) { return fmt::format("{},{}", stamp(i), 7 + i); }), "other.csv");
  EXPECT_EQ(read_series({one.path, one.path}).values.size(), 100);
  EXPECT_THAT([&] { std::ignore = read_series({one.path, other.path}); },
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("other.csv"), HasSubstr("not one series"))));
}

}  // namespace
}  // namespace levykit::io
