#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace levykit::series {

/// Local variance is summed over blocks of this many moves.
inline constexpr std::size_t block_length = 16;

/// out[i] is the log of values[i + 1] over values[i], or their difference.
void differences(std::span<const double> values, bool of_logs, double* out);

/// The standard deviation about each move, from its block and `half_window` blocks on each side, leaving out the move
/// itself and any beyond 4 deviations. It is at least `least`. Moves are first multiplied by `scaling`.
/// `deviations` is resized to whole blocks.
void local_deviations(std::span<const double> moves, double scaling, std::size_t half_window, double least,
                      std::vector<double>& deviations);

/// The lowest and highest of some keys.
struct KeyRange {
  std::int32_t least;
  std::int32_t most;
};

/// A move's key is its volatility level times this, plus its score's cell, plus `score_offset`.
inline constexpr std::int32_t keys_per_level = 512;
inline constexpr std::int32_t score_offset = 128;

/// Rounds each deviation, given in units, to the nearest level of a `MoveTable`, and writes each move's key.
/// The moves whose score is in `first_cell` or beyond are appended to `beyond` by index.
KeyRange score_keys(std::span<const double> moves, double unit, double* deviations, int first_cell, std::int32_t* keys,
                    std::vector<std::uint32_t>& beyond);

/// Writes the key of each size in a `SizeCells`; a size of 0 gets key 0 and does not count towards the range.
KeyRange size_keys(std::span<const double> sizes, double unit, std::int32_t* keys);

/// Appends the sum of each four moves whose magnitude is beyond `multiple` times the deviation at the first of them.
void find_long_moves(std::span<const double> moves, const double* deviations, double multiple,
                     std::vector<double>& sums);

/// Appends the index of each number whose magnitude is at least `least`.
void find_at_least(std::span<const double> numbers, double least, std::vector<std::uint32_t>& found);

}  // namespace levykit::series
