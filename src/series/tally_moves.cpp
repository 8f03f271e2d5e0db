#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "numerics/kernels.hpp"
#include "numerics/order.hpp"
#include "numerics/parallel.hpp"
#include "series/key_counter.hpp"
#include "series/moves.hpp"
#include "series/piece_work.hpp"
#include "series/tally.hpp"

namespace levykit::series {
namespace {

/// The spread of volatility is measured on about this many runs, which is enough for a tenth of its usual size.
constexpr std::size_t runs_for_spread = 4;

/// Measures the variance of log volatility about its local estimate, as the covariance of the magnitudes of nearby
/// moves. Jumps, being independent, add nothing to it. A block's own moves are taken out of its estimate, and what the
/// estimate's level explains is regressed out.
void measure_spread(const Moves& moves, const Sampling& sampling, Totals& totals) {
  constexpr std::size_t block = 8;
  const auto window = static_cast<double>((2 * sampling.half_window + 1) * block_length);
  numerics::Regression means;
  double products = 0;
  for (std::size_t start = moves.begin; start + block <= moves.end; start += block) {
    std::array<double, block> scores{};
    double own = 0;
    for (std::size_t k = 0; k < block; ++k) {
      // Putting the move back into its window makes the estimate the same for the whole block.
      const double score = std::abs(moves.sizes[start + k]) / (moves.deviations[start + k] * sampling.unit);
      const double excess = (score * score - 1) * (1 / window);
      scores[k] = score < 4 ? score * (1 - excess * (0.5 - 0.375 * excess)) : score;
      if (score < 4) own += scores[k] * scores[k];
    }
    const double others = std::sqrt(std::max((window - own) / (window - block), 0.05));
    const double scaling = 1 / others;
    double sum = 0;
    double squares = 0;
    for (const double score : scores) {
      const double clipped = std::min(score * scaling, 3.5);
      sum += clipped;
      squares += clipped * clipped;
    }
    means.add(std::log(moves.deviations[start] * others), sum / block);
    products += (sum * sum - squares) / (block * (block - 1));
  }
  if (means.weight() < 4 || means.mean_y() <= 0) return;
  const double explained =
      means.mean_y() * means.mean_y() + means.slope() * means.slope() * means.x_squares() / means.weight();
  totals.spread_blocks += means.weight();
  totals.spread_sum += (products - explained * means.weight()) / explained;
}

/// Counts the moves of some runs into a piece.
class Tally {
 public:
  Tally(const Sampling& sampling, const SummaryOptions& options, std::size_t trace_length)
      : sampling_(sampling),
        moves_(sampling, options),
        trace_length_(trace_length),
        first_cell_(first_jump_cell(options, static_cast<double>(sampling.rows.end - sampling.rows.begin) / 2)),
        long_threshold_(threshold_multiple(options, static_cast<double>(sampling.rows.size()))) {}

  void add_run(std::size_t from, std::size_t to, bool with_spread) {
    moves_.load(from, to);
    add_breaks();
    piece_.input.excluded += moves_.excluded;
    piece_.totals.suspects += static_cast<double>(moves_.suspects.size());
    if (piece_.suspects.rows.size() < Piece::most_notes)
      std::ranges::copy(moves_.suspects, std::back_inserter(piece_.suspects.rows));
    if (moves_.begin == moves_.end) return;
    if (with_spread && !moves_.all_jumps()) measure_spread(moves_, sampling_, piece_.totals);
    add_open_moves();
    add_trace(from, to);
  }

  Piece finish() {
    const double unit = piece_.moves.unit = sampling_.unit;
    auto& classes = piece_.moves.classes;
    if (still_.moves > 0) classes.push_back(still_);
    counter_.for_each([&](std::int32_t key, std::uint32_t count) {
      const std::int32_t level = key / keys_per_level;
      const double scale = unit * MoveTable::Levels::value(level);
      if (classes.empty() || classes.back().scale != scale)
        classes.push_back({.scale = scale, .time = extra_waits_[level]});
      const int cell = key % keys_per_level - score_offset;
      if (std::abs(cell) < VolatilityClass::large_cell)
        classes.back().counts[cell + VolatilityClass::large_cell - 1] = count;
      classes.back().moves += count;
      classes.back().time += count;
    });
    piece_.closed = SizeCells::of(closed_, unit);
    piece_.long_moves = SizeCells::of(long_moves_, unit);
    piece_.long_threshold = long_threshold_;
    trim(piece_);
    return std::move(piece_);
  }

 private:
  void add_breaks() {
    const Rows& rows = sampling_.rows;
    Totals& totals = piece_.totals;
    for (const auto [row, gap, size] : moves_.breaks) {
      if (gap == Gap::hole) {
        totals.holes += 1;
        totals.hole_time += rows.time(row) - rows.time(row - 1);
        piece_.holes.push_back({rows.stamp(row - 1), rows.stamp(row), rows.line(row)});
        continue;
      }
      closed_.push_back(size);
      totals.closed_moves += 1;
      totals.closed_sum += size;
      totals.closed_squares += size * size;
      totals.net_move += size;
    }
  }

  void add_open_moves() {
    const std::size_t begin = moves_.begin;
    const std::size_t count = moves_.end - begin;
    const std::span sizes(moves_.sizes.data() + begin, count);
    const auto steps = static_cast<double>(count);
    const double waited = moves_.waits.empty() ? steps : numerics::extent_of({moves_.waits.data() + begin, count}).sum;
    const double drifted = steps * sampling_.center.over(waited / steps);
    piece_.totals.center_sum += drifted;
    piece_.totals.net_move += drifted;
    piece_.totals.tick_sum += steps * sampling_.tick_at(moves_.row(begin));
    if (sampling_.pattern.found()) piece_.totals.patterned_moves += steps;

    beyond_.clear();
    if (moves_.all_jumps()) {
      find_at_least(sizes, std::numeric_limits<double>::denorm_min(), beyond_);
      still_.moves += steps;
      still_.time += waited;
      still_.counts[VolatilityClass::large_cell - 1] += steps - static_cast<double>(beyond_.size());
    } else {
      keys_.resize(count);
      counter_.add(
          keys_,
          score_keys(sizes, sampling_.unit, moves_.deviations.data() + begin, first_cell_, keys_.data(), beyond_),
          sampling_.rows.data.values.subspan(moves_.row(moves_.end - 1)));
      for (std::size_t i = 0; i < count && !moves_.waits.empty(); ++i)
        if (moves_.waits[begin + i] != 1) extra_waits_[keys_[i] / keys_per_level] += moves_.waits[begin + i] - 1;
      static_assert(Piece::long_step == 4);
      find_long_moves(sizes, moves_.deviations.data() + begin, 2 * long_threshold_ * sampling_.unit, long_moves_);
    }
    auto suspect = moves_.suspects.begin();
    for (const std::uint32_t index : beyond_) {
      Jump& jump = piece_.jumps.rows.emplace_back(moves_.jump(begin + index));
      while (suspect != moves_.suspects.end() && suspect->time.value < jump.time.value) ++suspect;
      if (suspect != moves_.suspects.end() && suspect->line == jump.line) jump.flags = suspect->flags;
    }
  }

  void add_trace(std::size_t from, std::size_t to) {
    const Rows& rows = sampling_.rows;
    for (std::size_t begin = moves_.begin; from < to; from += trace_length_) {
      const std::size_t end = moves_.index_of(std::min(to, from + trace_length_));
      if (end == begin) continue;
      const auto steps = static_cast<double>(end - begin);
      const auto extent = numerics::extent_of({moves_.sizes.data() + begin, end - begin});
      const double deviations =
          moves_.all_jumps() ? 0 : numerics::extent_of({moves_.deviations.data() + begin, end - begin}).sum;
      const std::size_t row = moves_.row(end - 1);
      piece_.trace.push_back({rows.stamp(row), rows.data.values[row], extent.least, extent.most,
                              sampling_.unit * deviations / steps, steps});
      piece_.totals.net_move += extent.sum;
      begin = end;
    }
  }

  const Sampling& sampling_;
  Moves moves_;
  std::size_t trace_length_;
  int first_cell_;
  double long_threshold_;
  Piece piece_;
  KeyCounter counter_;
  VolatilityClass still_;
  std::map<std::int32_t, double> extra_waits_;
  std::vector<std::int32_t> keys_;
  std::vector<std::uint32_t> beyond_;
  std::vector<double> closed_;
  std::vector<double> long_moves_;
};

}  // namespace

Piece tally_moves(const Rows& given, const SummaryOptions& options, std::optional<double> unit) {
  Sampling sampling(given, options);
  // A threshold given as a size must itself be a level.
  if (options.rule == Rule::single && options.threshold) unit = *options.threshold / threshold_multiple(options, 0);
  // A shared unit is moved by whole doublings to near this segment's own, which leaves the levels where they were.
  if (unit)
    sampling.unit = std::ldexp(*unit, static_cast<int>(std::lround(std::log2(sampling.unit) - std::log2(*unit))));
  const Rows& rows = sampling.rows;
  const std::size_t first = rows.first_move();
  const std::size_t count = rows.end - std::min(first, rows.end);
  const std::size_t trace_length = std::bit_ceil(1 + count / Piece::most_trace_points);

  const std::size_t task_length =
      std::max<std::size_t>(1, numerics::chunk_count(count, runs_for_spread * Moves::run_length)) * Moves::run_length;

  std::vector<Piece> parts(numerics::chunk_count(count, task_length));
  numerics::parallel_chunks(count, task_length, [&](std::size_t task, std::size_t from, std::size_t to) {
    Tally tally(sampling, options, trace_length);
    for (std::size_t run = from; run < to; run += Moves::run_length)
      tally.add_run(first + run, first + std::min(to, run + Moves::run_length), run == from);
    parts[task] = tally.finish();
  });

  Piece piece = empty_piece(given);
  piece.calendar = sampling.calendar;
  piece.resampled = sampling.resampled;
  piece.input.ties = sampling.ties;
  piece.rows = std::move(sampling.thinned);
  piece.moves.unit = sampling.unit;
  piece.totals.steps = static_cast<double>(given.end - given.first_move());
  piece.totals.stale_rows = static_cast<double>(sampling.stale_rows);
  for (Piece& part : parts) add_counts(piece, std::move(part));
  trim(piece);

  // Waits become calendar time, so that pieces with other spacings weigh rightly against this one.
  double waited = 0;
  for (const VolatilityClass& level : piece.moves.classes) waited += level.time;
  const double span = piece.input.last.time.value - piece.start.time.value - piece.totals.hole_time;
  const double night = given.begin == 0 ? piece.calendar.night() : 0;
  for (VolatilityClass& level : piece.moves.classes)
    level.time *= std::max(span + night, piece.calendar.spacing) / waited;
  return piece;
}

}  // namespace levykit::series
