#include "levykit/io/learn_table.hpp"

#include <algorithm>

#include "core/require.hpp"

namespace levykit::io {

Columns read_target_and_features(const Tables& tables, const FeatureOptions& features, ReadOptions options) {
  require(options.value.has_value(), "name the column to predict with `--value`");
  std::vector<std::string> wanted{*std::exchange(options.value, std::nullopt)};
  wanted.insert(wanted.end(), features.features.begin(), features.features.end());
  Columns columns = read_columns(tables, wanted, options, features.features.empty());
  require(std::ranges::count(columns.names, columns.names.front()) == 1,
          "{} is both the target and a feature; drop it from `--features`", columns.names.front());
  return columns;
}

LearnData learn_data(const Columns& columns) {
  return {.target = {columns.values.front(), columns.times, columns.axis, columns.lines, &columns.source},
          .features = {columns.values.begin() + 1, columns.values.end()},
          .names = columns.names};
}

}  // namespace levykit::io
