#pragma once

#include <map>

#include "io/reading/plan.hpp"
#include "io/reading/rows.hpp"

namespace levykit::io {

/// Refuses a table whose sample interleaves several series, and returns the columns to watch in the rest of it.
[[nodiscard]] std::vector<WatchedColumn> watch_for_mixtures(const Plan& plan, Kind kind);

/// Follows the watched columns from block to block and from file to file, and refuses a second series.
class MixtureGuard {
 public:
  /// `lines_before` is what turns the block's lines into those of `source`.
  void check(const Block& block, const Plan& plan, const Source& source, std::int64_t lines_before);

  /// Files with no such column show themselves by different values at the same times.
  void compare_with_earlier_files(const Rows& rows);
  void end_file(const std::string& name);

 private:
  struct Run {
    std::string key;
    double first_time = 0;
    std::int64_t first_row = 0;
  };

  std::map<std::string, Run> runs_;
  std::int64_t rows_ = 0;
  std::int64_t file_start_ = 0;
  double last_time_ = 0;

  std::map<double, double> earlier_;
  std::vector<std::pair<double, double>> thinned_;
  std::size_t stride_ = 1;
  std::size_t seen_ = 0;
  std::map<double, bool> agrees_;
};

}  // namespace levykit::io
