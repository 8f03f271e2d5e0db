#pragma once

#include <cstdint>

#include "levykit/series/time.hpp"

namespace levykit {

/// Why a move may be a fault in the data. It is kept all the same, unless `exclude` is set.
enum class Suspicion { none, split, bad_tick, unit_slip };
constexpr auto choices(Suspicion /*tag*/) { return std::array{"", "suspected_split", "bad_tick", "unit_slip"}; }

struct Jump {
  Time time;
  double size = 0;
  double local_volatility = 0;
  std::int64_t line = 0;
  Suspicion flags = Suspicion::none;

  static constexpr auto fields() {
    return std::tuple{
        field("time", &Jump::time, "When the move ended"),
        field("size", &Jump::size, "Its size; for prices, a log return"),
        field("local_volatility", &Jump::local_volatility, "The standard deviation of an ordinary step at that time"),
        field("line", &Jump::line, "The line in the file, or the row, at which it ended"),
        field("flags", &Jump::flags, "Empty, suspected_split, bad_tick or unit_slip")};
  }
};

/// A stretch of a series, for drawing it and for measuring how jumps cluster.
struct TracePoint {
  Time time;
  double value = 0;
  double lowest_move = 0;
  double highest_move = 0;
  double local_volatility = 0;
  double steps = 0;

  static constexpr auto fields() {
    using T = TracePoint;
    return std::tuple{field("time", &T::time, "When the stretch ends"),
                      field("value", &T::value, "The last value"),
                      field("lowest_move", &T::lowest_move, "Its lowest move"),
                      field("highest_move", &T::highest_move, "Its highest move"),
                      field("local_volatility", &T::local_volatility, "The mean standard deviation of its steps"),
                      field("steps", &T::steps, "How many moves it has")};
  }
};

}  // namespace levykit
