#pragma once

#include <string>
#include <vector>

#include "levykit/core/fields.hpp"
#include "levykit/core/warning.hpp"

namespace levykit {

/// Where observations came from and how they were read. The reader fills it in, and results carry it unchanged.
struct Source {
  std::vector<std::string> files;
  std::string value_column;
  std::string time_column;
  std::vector<Warning> warnings;  ///< These join the result's own.

  static constexpr auto fields() {
    return std::tuple{field("files", &Source::files, "The files read"),
                      field("value_column", &Source::value_column, "The column of values"),
                      field("time_column", &Source::time_column, "The columns of times"),
                      hidden_field("warnings", &Source::warnings)};
  }
};

}  // namespace levykit
