#include "levykit/series/summary.hpp"

#include <algorithm>
#include <tuple>

#include "core/require.hpp"
#include "levykit/core/options.hpp"
#include "series/tally.hpp"

namespace levykit {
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
  Summary summary{options};
  summary.pieces.push_back(series::tally(rows, options));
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
  series::fuse(all.pieces, all.options);
  return all;
}

}  // namespace levykit
