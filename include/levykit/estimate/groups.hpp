#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "levykit/estimate/estimate.hpp"

namespace levykit {

/// The main figures of one series among many. They are NaN if it failed.
struct GroupRow {
  std::string key;
  double values = NAN;
  double duration = NAN;
  double volatility = NAN;
  double drift = NAN;
  double jump_count = NAN;
  double down_1_in_10 = NAN;
  double up_1_in_10 = NAN;
  std::vector<std::string> warnings;
  std::string error;

  static constexpr auto fields() {
    using G = GroupRow;
    return std::tuple{field("key", &G::key, "The group"),
                      field("values", &G::values, "Its rows"),
                      field("duration", &G::duration, "The time observed"),
                      field("volatility", &G::volatility, "Diffusion per root of time"),
                      field("drift", &G::drift, "The mean move per unit of time"),
                      field("jump_count", &G::jump_count, "The moves beyond the threshold"),
                      field("down_1_in_10", &G::down_1_in_10,
                            "The downward jump that is passed once in 10 units of time (years, with timestamps)"),
                      field("up_1_in_10", &G::up_1_in_10, "The upward one"),
                      field("warnings", &G::warnings, "The codes of its warnings"),
                      field("error", &G::error, "Why it failed; empty if it did not")};
  }
};

struct GroupEstimates {
  int format = 1;
  std::vector<GroupRow> table;
  std::vector<std::optional<Estimate>> estimates;

  static constexpr auto fields() {
    return std::tuple{
        field("format", &GroupEstimates::format, "The version of this result's layout"),
        field("table", &GroupEstimates::table, "A row for each group, in order of key"),
        field("estimates", &GroupEstimates::estimates, "Each row's whole estimate; none where it failed")};
  }
};

/// Estimates the series in parallel. `summary_of` is called once with the index of each key, from any thread; an
/// `InputError` from it or from the estimate is recorded and stops nothing else.
[[nodiscard]] GroupEstimates estimate_each(const std::vector<std::string>& keys,
                                           const std::function<Summary(std::size_t)>& summary_of,
                                           const EstimateOptions& options = {});

/// The groups of several results as one, in order of key.
[[nodiscard]] GroupEstimates gather_groups(std::vector<GroupEstimates> parts);

}  // namespace levykit
