#pragma once

#include <cstdint>
#include <vector>

#include "series/sampling.hpp"

namespace levykit::series {

/// The moves that end within a run of rows, with their local volatility. Runs are short enough to stay in cache.
class Moves {
 public:
  static constexpr std::size_t run_length = 8192;

  /// A move across closed hours or a hole.
  struct Break {
    std::size_t row;
    Gap gap;
    double size;
  };

  Moves(const Sampling& sampling, const SummaryOptions& options) : sampling_(sampling), options_(options) {}

  /// Takes the moves that end at rows `from` to `to`, and flags those that may be faults in the data.
  void load(std::size_t from, std::size_t to);

  /// The row at which an open move ends.
  [[nodiscard]] std::size_t row(std::size_t index) const { return rows_.empty() ? first_row_ + index : rows_[index]; }
  /// The first open move that ends at or after a row.
  [[nodiscard]] std::size_t index_of(std::size_t row) const;
  [[nodiscard]] double wait(std::size_t index) const { return waits.empty() ? 1 : waits[index]; }
  [[nodiscard]] Jump jump(std::size_t index) const;
  /// True if no move is set against a local volatility, so that each that is not 0 is a jump.
  [[nodiscard]] bool all_jumps() const { return sampling_.pure_jump || options_.rule == Rule::every; }

  // Open moves, from `begin` to `end`; those on each side are there for local volatility.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<double> sizes;       ///< Less the drift of a step.
  std::vector<double> waits;       ///< Empty if all are 1.
  std::vector<double> deviations;  ///< In the sampling's unit. Empty if `all_jumps`.
  std::vector<Break> breaks;
  std::vector<Jump> suspects;
  std::int64_t excluded = 0;

 private:
  void set_breaks_apart(std::size_t from, std::size_t to);
  void measure_volatility();
  void flag_suspects();
  void flag(Jump jump, Suspicion suspicion);

  const Sampling& sampling_;
  const SummaryOptions& options_;
  std::size_t first_row_ = 0;
  std::vector<std::size_t> rows_;
  std::vector<double> factors_;
  std::vector<double> scratch_;
  std::vector<std::uint32_t> found_;
};

/// The threshold in standard deviations for a series of `moves` moves: the root of 2 ln n, at least 3.
[[nodiscard]] double threshold_multiple(const SummaryOptions& options, double moves);
/// The first cell of a `VolatilityClass` that is beyond that threshold.
[[nodiscard]] int first_jump_cell(const SummaryOptions& options, double moves);

/// What a price that changes by this log return may have been through, going by the size alone.
[[nodiscard]] Suspicion suspicion_of_return(double size);

}  // namespace levykit::series
