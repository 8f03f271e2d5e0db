#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace levykit::cli {

/// `text` with its labels and headings set off, if standard output is a terminal and NO_COLOR is not set.
[[nodiscard]] std::string highlighted(std::string_view text);

void print_error(std::string_view message);

/// Makes Ctrl-C, a kill or a closed pipe end the program at once, with no unfinished file left.
void handle_signals();

/// A bar on standard error, drawn only on a terminal and only once the work has proved long.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::string_view stage, double fraction);
  static void clear();

 private:
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace levykit::cli
