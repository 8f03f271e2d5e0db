#include "levykit/series/summary.hpp"

#include <algorithm>
#include <tuple>

#include "core/require.hpp"
#include "levykit/core/options.hpp"
#include "numerics/parallel.hpp"
#include "series/piece_work.hpp"
#include "series/sampling.hpp"

namespace levykit {
namespace series {

std::vector<Rows> segments_of(const Rows& rows) {
  std::vector<Rows> segments;
  for (std::size_t from = rows.begin; from < rows.end;) {
    const std::size_t to = rows.end - from < segment_length * 3 / 2 ? rows.end : from + segment_length;
    const Rows segment = rows.part(from, to, Margins::enough);
    std::vector<std::size_t> cuts = spacing_changes(segment);
    // Rows of another spacing would mislead local volatility, so only the one at the seam is shared.
    const std::size_t margin = cuts.empty() ? Margins::enough : 1;
    cuts.push_back(segment.end);
    std::size_t begin = segment.begin;
    for (const std::size_t cut : cuts) segments.push_back(segment.part(std::exchange(begin, cut), cut, margin));
    from = to;
  }
  return segments;
}

namespace {

/// Values are checked where they are used, which saves a pass over memory but may meet a later fault first.
template <class Work>
auto naming_the_first_fault(const Rows& rows, const Work& work) {
  try {
    return work();
  } catch (const InputError&) {
    check_values(rows, 0, rows.size());
    throw;
  }
}

}  // namespace

void tally_into(std::optional<Piece>& piece, const Rows& rows, const SummaryOptions& options) {
  const auto add = [&](Piece&& later) {
    if (piece) return append(*piece, std::move(later), options);
    piece = std::move(later);
  };
  std::optional<double> unit = piece ? std::optional(piece->moves.unit) : std::nullopt;
  if (rows.kind == Kind::events) return add(tally_events(rows, unit, piece ? piece->listed_from : 0));

  const std::vector<Rows> segments = segments_of(rows);
  if (!unit && rows.size() >= segment_length) {
    // The opening rows give the unit, so that a stream and a whole array have the same one.
    const Rows opening =
        segments[0].part(segments[0].begin, std::min(segments[0].end, segments[0].begin + (1 << 10)), 0);
    unit = naming_the_first_fault(opening, [&] { return Sampling(opening, options).unit; });
  }
  // A few segments at a time keep every thread busy and memory bounded.
  constexpr std::size_t batch = 16;
  for (std::size_t first = 0; first < segments.size(); first += batch) {
    std::vector<Piece> parts(std::min(batch, segments.size() - first));
    numerics::parallel_for(parts.size(), [&](std::size_t i) {
      const Rows& segment = segments[first + i];
      parts[i] = naming_the_first_fault(segment, [&] { return tally_moves(segment, options, unit); });
    });
    for (Piece& part : parts) add(std::move(part));
  }
}

}  // namespace series

namespace {

std::string name_of_piece(const Piece& piece) {
  const Input& input = piece.input;
  const std::string files = input.source.files.empty() ? "the piece" : "the piece from " + input.source.files.front();
  if (input.axis == TimeAxis::none) return fmt::format("{} ({} rows)", files, input.values);
  return fmt::format("{} ({} to {})", files, input.first.time.text(), input.last.time.text());
}

/// All the pieces, after a check that they were made alike.
Summary gather(std::vector<Summary> summaries) {
  std::erase_if(summaries, [](const Summary& summary) { return summary.pieces.empty(); });
  require(!summaries.empty(), "there are no observations");
  Summary all{summaries[0].options};
  const std::vector<Option> settings = options_of(all.options);
  std::optional<double> duration;
  for (Summary& summary : summaries) {
    const Piece& first = all.pieces.empty() ? summary.pieces[0] : all.pieces[0];
    const Piece& piece = summary.pieces[0];
    const auto refuse_difference = [&](const std::string& what, const std::string& one, const std::string& other) {
      require(one == other, "{} and {} cannot be merged: {} is {} in one and {} in the other. Summarize them alike",
              name_of_piece(first), name_of_piece(piece), what, one, other);
    };
    const std::vector<Option> others = options_of(summary.options);
    for (std::size_t i = 0; i < settings.size(); ++i) {
      const bool adds_up =
          settings[i].name == "duration" && !settings[i].initial.is_null() && !others[i].initial.is_null();
      if (!adds_up)
        refuse_difference("`" + flag_of(settings[i].name) + "`", settings[i].initial.brief(),
                          others[i].initial.brief());
    }
    refuse_difference("the kind of time", name_of(first.input.axis), name_of(piece.input.axis));
    if (summary.options.series.duration) duration = duration.value_or(0) + *summary.options.series.duration;
    std::ranges::move(summary.pieces, std::back_inserter(all.pieces));
  }
  all.options.series.duration = duration;
  return all;
}

auto position_of(const Piece& piece) {
  const Input& input = piece.input;
  return std::tuple(input.first.time.value, input.last.time.value, input.first.value, input.last.value, input.values,
                    piece.totals.net_move);
}

void refuse_overlaps(const std::vector<Piece>& pieces) {
  for (std::size_t i = 1; i < pieces.size(); ++i) {
    const Piece& one = pieces[i - 1];
    const Piece& next = pieces[i];
    const bool overlap = one.input.axis != TimeAxis::none && next.input.first.time.value < one.input.last.time.value;
    if (overlap || position_of(one) == position_of(next))
      refuse("{} overlaps {}; each observation may be counted only once", name_of_piece(one), name_of_piece(next));
  }
}

}  // namespace

Summary summarize(const Observations& observations, const SummaryOptions& options, Margins margins) {
  series::check_options(options);
  Series storage;
  series::Rows rows = series::ordered_rows(observations, options.series.kind, storage);
  require(margins.before + margins.after <= rows.size(), "the margins have more rows than the observations");
  require(margins.before + margins.after == 0 || storage.values.empty(),
          "a piece with margins must be in order of time; sort the data first");
  rows.begin = margins.before;
  rows.end -= margins.after;
  if (rows.begin == rows.end) return {options};
  std::optional<Piece> piece;
  series::tally_into(piece, rows, options);
  Summary summary{options};
  summary.pieces.push_back(std::move(*piece));
  return summary;
}

void apply_later_options(Summary& summary, SummaryOptions options) {
  series::check_options({.series = {.step = options.series.step, .duration = options.series.duration}});
  if (options.series.step || options.series.duration) {
    summary.options.series.step = options.series.step;
    summary.options.series.duration = options.series.duration;
  }
  SummaryOptions unset;
  const auto [given, defaults, made] = std::array{options_of(options), options_of(unset), options_of(summary.options)};
  for (std::size_t i = 0; i < given.size(); ++i) {
    const std::string value = given[i].initial.brief();
    require(value == defaults[i].initial.brief() || value == made[i].initial.brief(),
            "`{}` is {}, but the summary was made with {}; summarize the data again to change it",
            flag_of(given[i].name), value, made[i].initial.brief());
  }
}

Summary merge(std::vector<Summary> summaries) {
  Summary all = gather(std::move(summaries));
  std::ranges::sort(all.pieces, {}, position_of);
  refuse_overlaps(all.pieces);
  return all;
}

Summary join(std::vector<Summary> summaries) {
  Summary all = gather(std::move(summaries));
  if (all.pieces[0].input.axis != TimeAxis::none) refuse_overlaps(all.pieces);
  for (std::size_t i = 1; i < all.pieces.size(); ++i)
    series::append(all.pieces[0], std::move(all.pieces[i]), all.options);
  all.pieces.resize(1);
  return all;
}

}  // namespace levykit
