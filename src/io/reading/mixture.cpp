#include "io/reading/mixture.hpp"

#include <cmath>
#include <numeric>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t most_watched = 6;
constexpr std::size_t most_thinned = 2048;

[[noreturn]] void refuse_mixture(const std::string& place, const Layout& layout, std::size_t column,
                                 std::string_view one, std::string_view other) {
  const std::string name = layout.columns[column].name.empty() ? std::to_string(column + 1) : layout.label(column);
  refuse("{} holds several series: {} is {} in some rows and {} in others; keep one with `--where {}={}`", place,
         layout.label(column), quote(one), quote(other), name, printable(one, 48));
}

bool names_the_series(const SampleColumn& column) {
  return is_one_of(simple_name(column.name), {"symbol", "sym", "symroot", "ticker", "tickersymbol", "tic", "isin",
                                              "cusip", "sedol", "permno", "ric", "instrument", "pair", "seriesid"});
}

bool may_be_a_key(const SampleColumn& column) {
  const std::string name = simple_name(column.name);
  const bool is_code = name.ends_with("id") || name.ends_with("code") || name.ends_with("key") ||
                       is_one_of(name, {"station", "series", "asset", "stock", "group", "path"});
  return column.kind == CellKind::text || (column.kind == CellKind::number && is_code);
}

struct SampleRow {
  std::size_t index = 0;
  double value = 0;
  std::string time;
};

std::vector<SampleRow> kept_rows(const Plan& plan) {
  const auto& columns = plan.layout.columns;
  const auto& [index, form] = plan.values[0];
  std::vector<SampleRow> rows;
  for (std::size_t i = 0; i < columns[index].cells.size(); ++i) {
    SampleRow row{.index = i};
    const auto keeps = [&](const Condition& condition) { return condition.keeps(columns[condition.index].cells[i]); };
    if (!form.parse(columns[index].cells[i], row.value) || !std::ranges::all_of(plan.conditions, keeps)) continue;
    for (const std::size_t j : plan.times) row.time += columns[j].cells[i] + " ";
    rows.push_back(std::move(row));
  }
  return rows;
}

/// How one column's keys go with the times and values of the sample.
struct Pattern {
  std::size_t keys = 0;
  std::size_t changes = 0;
  std::size_t ties = 0;
  std::size_t changes_at_ties = 0;
  std::size_t leaps = 0;  ///< Changes at which the value moves by a thirtieth of itself or more.
  double across = 0;      ///< The mean move where the key changes.
  double within = 0;      ///< The mean move since the last row with the same key.
  std::array<std::string_view, 2> examples;

  Pattern(const SampleColumn& column, const std::vector<SampleRow>& rows) {
    std::map<std::string_view, double> last_value;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string_view key = column.cells[rows[i].index];
      const auto [last, is_new] = last_value.try_emplace(key, rows[i].value);
      if (is_new && keys < 2) examples.at(keys) = key;
      keys = last_value.size();
      within += std::abs(rows[i].value - std::exchange(last->second, rows[i].value));
      if (i == 0) continue;
      const bool is_tie = !rows[i].time.empty() && rows[i].time == rows[i - 1].time;
      ties += is_tie ? 1 : 0;
      if (key == column.cells[rows[i - 1].index]) continue;
      const double move = std::abs(rows[i].value - rows[i - 1].value);
      ++changes;
      changes_at_ties += is_tie ? 1 : 0;
      leaps += 30 * move > std::abs(rows[i].value) ? 1 : 0;
      across += move;
    }
    across /= static_cast<double>(std::max<std::size_t>(changes, 1));
    within /= static_cast<double>(std::max<std::size_t>(rows.size() - keys, 1));
  }

  /// A panel has a row for each key at each time; in a feed, the value leaps with the key and only then.
  [[nodiscard]] bool is_interleaved(std::size_t rows) const {
    const bool recurs = 2 * keys <= rows;
    const bool leaps_with_key = 2 * leaps > changes;
    const bool is_panel = 5 * ties >= 2 * rows && 20 * changes_at_ties >= 19 * ties && (recurs || leaps_with_key);
    return changes >= 10 && (is_panel || (recurs && leaps_with_key && across > 20 * within));
  }
};

}  // namespace

std::vector<WatchedColumn> watch_for_mixtures(const Plan& plan, Kind kind) {
  const auto& columns = plan.layout.columns;
  std::vector<WatchedColumn> watched;
  std::optional<std::vector<SampleRow>> rows;
  for (std::size_t j = 0; j < columns.size(); ++j) {
    const auto condition = std::ranges::find(plan.conditions, j, &Condition::index);
    if ((condition != plan.conditions.end() && !condition->allowed.empty()) || std::ranges::count(plan.times, j) > 0 ||
        std::ranges::count(plan.values, j, &ValueColumn::index) > 0)
      continue;
    if (names_the_series(columns[j])) {
      watched.push_back({j, true});
    } else if (kind != Kind::events && may_be_a_key(columns[j]) && watched.size() < most_watched) {
      if (!rows) rows = kept_rows(plan);
      const Pattern pattern(columns[j], *rows);
      if (pattern.is_interleaved(rows->size()) && std::ranges::none_of(columns, names_the_series))
        refuse_mixture(plan.layout.name, plan.layout, j, pattern.examples[0], pattern.examples[1]);
      if (!plan.times.empty() && 6 * pattern.changes <= rows->size()) watched.push_back({j, false});
    }
  }
  return watched;
}

void MixtureGuard::check(const Block& block, const Plan& plan, const Source& source, std::int64_t lines_before) {
  const Rows& rows = block.rows;
  for (const auto& [which, row, key] : block.changes) {
    const WatchedColumn& column = plan.watched[which];
    const double time = rows.times.empty() ? 0 : rows.times[row];
    const Run next{key, time, rows_ + static_cast<std::int64_t>(row)};
    Run& run = runs_.try_emplace(lower_case(plan.layout.label(column.index)), next).first->second;
    if (run.key == key) continue;
    const double before = row > 0 && !rows.times.empty() ? rows.times[row - 1] : last_time_;
    const double span = before - run.first_time;
    const bool starts_again = next.first_row - run.first_row >= 6 && (time - before) * span < -span * span / 10;
    // In rows that are in no order, time starts again all over.
    const auto is_in_order = [&] {
      const auto recent = std::span(rows.times).first(row).last(std::min<std::size_t>(row, 6));
      return std::ranges::is_sorted(recent) || std::ranges::is_sorted(recent, std::greater{});
    };
    // Files of one series may be named in any order.
    const bool starts_file = rows_ == file_start_ && row == 0;
    if (column.names_the_series || (starts_again && !starts_file && is_in_order())) {
      const std::string place = source.place(lines_before + rows.lines[row]);
      refuse_mixture("by " + place + ", the data", plan.layout, column.index, run.key, key);
    }
    run = next;
  }
  rows_ += static_cast<std::int64_t>(rows.size());
  if (!rows.times.empty()) last_time_ = rows.times.back();
}

void MixtureGuard::compare_with_earlier_files(const Rows& rows) {
  for (std::size_t i = 0; i < rows.times.size(); ++i) {
    const double time = rows.times[i];
    const double value = rows.values[0][i];
    if (seen_++ % stride_ == 0) thinned_.emplace_back(time, value);
    if (thinned_.size() == most_thinned) {
      for (std::size_t k = 0; k < most_thinned / 2; ++k) thinned_[k] = thinned_[2 * k];
      thinned_.resize(most_thinned / 2);
      stride_ *= 2;
    }
    if (earlier_.empty() || time < earlier_.begin()->first || time > earlier_.rbegin()->first) continue;
    if (const auto same = earlier_.find(time); same != earlier_.end())
      agrees_[time] |= std::abs(same->second - value) <= 1e-4 * std::abs(value);
  }
}

void MixtureGuard::end_file(const std::string& name) {
  const auto differ =
      static_cast<std::size_t>(std::ranges::count(agrees_, false, &std::pair<const double, bool>::second));
  require(differ < 3 || 2 * differ < agrees_.size(),
          "{} and a file before it have different values at the same times, so they are not one series; give one at a "
          "time",
          name);
  earlier_.insert(thinned_.begin(), thinned_.end());
  thinned_.clear();
  agrees_.clear();
  stride_ = 1;
  file_start_ = rows_;
}

}  // namespace levykit::io
