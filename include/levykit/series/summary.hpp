#pragma once

#include <optional>
#include <vector>

#include "levykit/core/error.hpp"
#include "levykit/series/piece.hpp"

namespace levykit {

/// How jumps are told from ordinary moves.
enum class Rule { local, single, every };
constexpr auto choices(Rule /*tag*/) { return std::array{"local", "single", "every"}; }

struct SummaryOptions {
  SeriesOptions series;
  Rule rule = Rule::local;
  std::optional<double> threshold;

  static constexpr auto fields() {
    using S = SummaryOptions;
    return std::tuple{
        field("series", &S::series, "What the values mean"),
        field("rule", &S::rule,
              "Which moves are jumps. local: those beyond a threshold that follows volatility; single: beyond one "
              "threshold (Remark 6.4 of the paper); every: all of them (6.2)"),
        field("threshold", &S::threshold,
              "For the local rule, in standard deviations, from 2 to 7.9 (default: the root of 2 ln n); for the single "
              "rule, a size")};
  }
};

/// What stands between the data and the estimators: pieces of one series, in order of time.
struct Summary {
  SummaryOptions options;
  std::vector<Piece> pieces;

  static constexpr auto fields() {
    return std::tuple{hidden_field("options", &Summary::options), hidden_field("pieces", &Summary::pieces)};
  }
};

/// Rows at each end that belong to neighbouring pieces. They inform local volatility, and the last one before gives the
/// move across the seam.
struct Margins {
  static constexpr std::size_t enough = 256;

  std::size_t before = 0;
  std::size_t after = 0;
};

[[nodiscard]] Summary summarize(const Observations& observations, const SummaryOptions& options = {},
                                Margins margins = {});

/// The summary of all their pieces. The result is the same for any order and grouping.
/// Pieces that overlap in time, or were made with other options, are refused by name.
[[nodiscard]] Summary merge(std::vector<Summary> summaries);

/// Joins summaries that follow one another, in the order given, into one piece with the moves across the seams; a short
/// piece at either end stays apart until more come beside it. Unlike a merged summary, the result does not grow with
/// their number, and nothing can later be put between them.
[[nodiscard]] Summary join(std::vector<Summary> summaries);

/// Takes over a step or duration. Any other option that is set must be as the summary was made, since it cannot be
/// applied afterwards.
void apply_later_options(Summary& summary, SummaryOptions options);

/// False for a summary that `summarize` could not have made, such as one from an edited file.
[[nodiscard]] bool is_well_formed(const Summary& summary);

/// Thrown by a `Summarizer` that is given a time earlier than rows that it has already let go of.
class OutOfOrder : public InputError {
 public:
  using InputError::InputError;
};

/// Summarizes a series that arrives in chunks, in bounded memory. The result is that of `summarize` on the whole.
class Summarizer {
 public:
  explicit Summarizer(const SummaryOptions& options = {});

  void add(const Observations& chunk);
  /// The summary of everything added so far; more may be added afterwards.
  [[nodiscard]] Summary summary() const;

 private:
  void release_segment();

  SummaryOptions options_;
  Series held_;
  std::size_t margin_ = 0;     ///< Rows at the front of `held_` that are already summarized.
  std::int64_t released_ = 0;  ///< Rows before `held_`.
  std::vector<Piece> done_;
};

}  // namespace levykit
