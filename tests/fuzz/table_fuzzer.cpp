#include <algorithm>
#include <cmath>

#include "levykit/core/error.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/io/table.hpp"
#include "scratch_path.hpp"

using namespace levykit;

/// The first byte picks the options. Any bytes give finite rows on rising lines, or an InputError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const std::vector<io::ReadOptions> choices{
      {},
      {.value = "2"},
      {.value = "4", .time = {"1", "2", "3"}},
      {.time = {"1", "2"}, .timezone = "America/New_York"},
      {.time_format = "%d/%m/%Y %H:%M:%S"},
      {.time_format = "day-first", .separator = ";", .decimal = ","},
      {.separator = "space", .encoding = "utf-16"},
      {.missing = {"-999"}, .where = {"2!=A"}, .from = "1990", .to = "2024-01", .session = "09:30-16:00 Asia/Tokyo"}};
  if (size == 0) return 0;
  const Monitor monitor{.threads = 1};
  const MonitorScope scope(monitor);
  try {
    const Series series = io::read_series({scratch_path({bytes + 1, size - 1})}, choices[bytes[0] % choices.size()]);
    const auto is_finite = [](double number) { return std::isfinite(number); };
    if (series.values.empty() || series.lines.size() != series.values.size() ||
        series.times.size() != (series.axis == TimeAxis::none ? 0 : series.values.size()) ||
        !std::ranges::all_of(series.values, is_finite) || !std::ranges::all_of(series.times, is_finite) ||
        std::ranges::adjacent_find(series.lines, std::greater_equal{}) != series.lines.end())
      std::abort();
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
