#pragma once

#include "levykit/io/table.hpp"
#include "levykit/pac/learn.hpp"

namespace levykit::io {

struct FeatureOptions {
  std::vector<std::string> features;

  static constexpr auto fields() {
    return std::tuple{field("features", &FeatureOptions::features,
                            "The columns that predict `--value`; by default every other column of numbers")};
  }
};

/// The target, which `options.value` names, and then the features.
[[nodiscard]] Columns read_target_and_features(const Tables& tables, const FeatureOptions& features,
                                               ReadOptions options);

/// A view of those columns.
[[nodiscard]] LearnData learn_data(const Columns& columns);

}  // namespace levykit::io
