#pragma once

#include <functional>

#include "io/reading/layout.hpp"
#include "io/reading/time_form.hpp"

namespace levykit::io {

/// What a caller wants from each table.
struct Request {
  const ReadOptions& options;
  Kind kind = Kind::prices;
  std::vector<std::string> columns;  ///< If empty, the one column that holds the series.
  bool and_the_rest = false;
  std::optional<std::string> by;
};

struct ValueColumn {
  std::size_t index = 0;
  NumberForm form;
};

/// The `--where` terms on one column: a row must match one of `allowed`, if there are any, and none of `barred`.
struct Condition {
  std::size_t index = 0;
  std::vector<std::string> allowed;
  std::vector<std::string> barred;

  [[nodiscard]] bool keeps(std::string_view cell) const;
};

/// A column whose changes may mean that the table holds several series.
struct WatchedColumn {
  std::size_t index = 0;
  bool names_the_series = false;  ///< Then any change does; else only one at which time starts again.
};

/// Which columns of one table are read, and in which forms.
struct Plan {
  Layout layout;
  std::vector<ValueColumn> values;
  std::vector<std::size_t> times;
  TimeForm time;
  std::vector<Condition> conditions;
  std::vector<WatchedColumn> watched;
  std::optional<std::size_t> by;
  std::vector<std::string> missing;
  bool may_have_totals = false;  ///< The first column holds labels, and no time marks a row as data.
};

/// Shows a visitor every row from the first, until it returns false.
using RowVisitor = std::function<bool(std::span<const std::string_view> cells)>;
using ReadOn = std::function<void(const RowVisitor&)>;

/// Settles everything from the layout's sample, and through `read_on` what the sample leaves open.
[[nodiscard]] Plan plan_of(Layout layout, const Request& request, const ReadOn& read_on);

}  // namespace levykit::io
