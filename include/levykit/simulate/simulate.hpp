#pragma once

#include <optional>

#include "levykit/model/vector_model.hpp"
#include "levykit/series/observations.hpp"
#include "levykit/simulate/buffer.hpp"
#include "levykit/simulate/sampler.hpp"

namespace levykit {

struct SimulationOptions {
  std::int64_t n = 1000;
  std::optional<double> step;
  std::optional<double> duration;
  std::optional<std::int64_t> seed;
  std::int64_t paths = 1;
  Kind kind = Kind::prices;
  std::optional<double> start;
  std::optional<double> above;

  static constexpr auto fields() {
    using S = SimulationOptions;
    return std::tuple{
        field("n", &S::n, "Steps in each path"),
        field("step", &S::step, "The time of one step, in the model's unit; 1 unless the duration is given"),
        field("duration", &S::duration, "The time of a whole path, in place of the step"),
        field("seed", &S::seed, "Fixes the result; without it, a seed is drawn and reported"),
        field("paths", &S::paths, "Independent paths"),
        field("kind", &S::kind,
              "prices: start times the exponential of the process; levels: start plus the process; increments: its "
              "steps; events: its exact jumps, with their times"),
        field("start", &S::start, "The first value of each path; 100 for prices and 0 for levels"),
        field("above", &S::above, "List the events, and only those larger than this in absolute value")};
  }
};

/// Arrays run over paths, then over time, then over dimensions.
struct Simulation {
  VectorModel model;
  Kind kind = Kind::prices;
  std::int64_t n = 0;
  double step = 1;
  std::int64_t paths = 1;
  std::int64_t seed = 0;
  std::optional<double> start;
  double above = 0;
  std::string method;
  double error = 0;
  Buffer increments;
  Buffer jump_paths;
  Buffer jump_times;
  Buffer jump_sizes;

  /// n + 1 values for each path. Prices that a double cannot hold are refused.
  [[nodiscard]] Buffer levels() const;
  [[nodiscard]] Buffer prices() const;

  static constexpr auto fields() {
    using S = Simulation;
    return std::tuple{
        field("model", &S::model, "The process"),
        field("kind", &S::kind, "What was asked for"),
        field("n", &S::n, "Steps in each path"),
        field("step", &S::step, "The time of one step"),
        field("paths", &S::paths, "Independent paths"),
        field("seed", &S::seed, "Gives this result again"),
        field("start", &S::start, "The first value of each path, if one was given"),
        field("above", &S::above, "Events are the jumps larger than this"),
        field("method", &S::method, "exact, or inversion of a table of the increment's law"),
        field("error", &S::error, "An estimate of the largest error in an increment's distribution function"),
        field("increments", &S::increments, "The steps; empty for events"),
        field("jump_paths", &S::jump_paths, "For events: the path of each jump, from 1"),
        field("jump_times", &S::jump_times, "For events: the time of each jump"),
        field("jump_sizes", &S::jump_sizes, "For events: the size of each jump")};
  }
};

/// The seed fixes the result, whatever the number of threads.
[[nodiscard]] Simulation simulate(const VectorModel& model, const SimulationOptions& options = {});

/// A simulation that can be run in memory or handed over in pieces, with the same numbers either way.
class Simulator {
 public:
  Simulator(const VectorModel& model, const SimulationOptions& options);

  /// The result without its arrays.
  [[nodiscard]] const Simulation& outline() const { return outline_; }
  [[nodiscard]] Simulation run() const;

  /// The rows that `stream` gives.
  [[nodiscard]] std::size_t row_count() const;
  /// Hands over whole rows in order, in constant memory. A row is a value of the kind asked for in each dimension, or
  /// an event's path, time and size.
  void stream(const std::function<void(std::span<const double>)>& take) const;

 private:
  void fill_increments(std::size_t first_block, std::span<double> increments) const;
  void stream_events(const std::function<void(std::span<const double>)>& take) const;

  Simulation outline_;
  std::vector<IncrementSampler> samplers_;  ///< The components, then unit Brownian motions for the covariance.
  VectorModel::Matrix loadings_;            ///< Of the samplers.
  std::optional<JumpSampler> jumps_;
};

}  // namespace levykit
