#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "levykit/series/source.hpp"
#include "levykit/series/time.hpp"

namespace levykit {

/// A view of a series, in any order of time. Nothing is copied unless it has to be sorted.
struct Observations {
  std::span<const double> values;
  std::span<const double> times;  ///< Empty if `axis` is none.
  TimeAxis axis = TimeAxis::none;
  std::span<const std::int64_t> lines;  ///< Each value's line in its file. If empty, rows count from 1.
  const Source* source = nullptr;
};

/// Observations that own their numbers.
struct Series {
  std::vector<double> values;
  std::vector<double> times;
  TimeAxis axis = TimeAxis::none;
  std::vector<std::int64_t> lines;
  Source source;

  [[nodiscard]] Observations view() const { return {values, times, axis, lines, &source}; }
};

enum class Kind { prices, levels, increments, events };
constexpr auto choices(Kind /*tag*/) { return std::array{"prices", "levels", "increments", "events"}; }

/// What the values mean, and how much time they cover.
struct SeriesOptions {
  Kind kind = Kind::prices;
  std::optional<double> step;
  std::optional<double> duration;
  std::optional<double> resample;
  bool exclude = false;

  static constexpr auto fields() {
    using S = SeriesOptions;
    return std::tuple{
        field("kind", &S::kind,
              "prices: take log returns; levels: take differences; increments: as given; events: each non-zero value "
              "is one jump"),
        field("step", &S::step, "Without times: the time between observations"),
        field("duration", &S::duration,
              "The whole time observed (in years, with timestamps); overrides the inferred one"),
        field("resample", &S::resample,
              "Keep the last value in each period of this length (seconds with timestamps, rows without times); 0 "
              "keeps all. "
              "By default, the finest at which bid-ask bounce has settled"),
        field("exclude", &S::exclude, "Leave out the moves flagged as suspected splits, bad ticks and unit slips")};
  }
};

/// The first or last observation.
struct Endpoint {
  Time time;
  double value = 0;

  static constexpr auto fields() {
    return std::tuple{field("time", &Endpoint::time, "Its time"), field("value", &Endpoint::value, "Its value")};
  }
};

/// What a job was given.
struct Input {
  Kind kind = Kind::prices;
  TimeAxis axis = TimeAxis::none;
  std::int64_t values = 0;
  Endpoint first;
  Endpoint last;
  std::int64_t ties = 0;
  std::int64_t excluded = 0;
  Source source;

  static constexpr auto fields() {
    return std::tuple{
        field("kind", &Input::kind, "What the values are"),
        field("axis", &Input::axis, "What the times are; with timestamps the unit of time is the calendar year"),
        field("values", &Input::values, "Rows with a usable time and value, before ties are merged or ticks resampled"),
        field("first", &Input::first, "The earliest of them"),
        field("last", &Input::last, "The latest of them"),
        field("ties", &Input::ties, "Rows that gave way to a later row with the same time"),
        field("excluded", &Input::excluded, "Moves left out on request"),
        field("source", &Input::source, "The files, and how they were read")};
  }
};

}  // namespace levykit
