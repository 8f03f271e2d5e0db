#pragma once

#include <functional>
#include <string_view>

#include "levykit/core/fields.hpp"

namespace levykit {

/// How the jobs called from one thread are run and watched. Nothing here changes a result.
struct Monitor {
  int threads = 0;
  std::function<bool()> should_stop;                                      ///< Polled often; true throws `Interrupted`.
  std::function<void(std::string_view stage, double fraction)> progress;  ///< Called during long work.

  static constexpr auto fields() {
    return std::tuple{field("threads", &Monitor::threads, "The most threads to use; 0 is one per core")};
  }
};

/// Applies a monitor to the jobs that this thread calls while the scope lives. Only this thread calls its functions.
class MonitorScope {
 public:
  explicit MonitorScope(const Monitor& monitor);
  ~MonitorScope();
  MonitorScope(const MonitorScope&) = delete;
  MonitorScope& operator=(const MonitorScope&) = delete;

 private:
  const Monitor* outer_;
};

/// The thread limit of this thread's monitor; 0 without one.
[[nodiscard]] int thread_limit();

/// Throws `Interrupted` if this thread's monitor asks for it.
void stop_if_asked();

/// Tells this thread's monitor how far `stage` has come, then acts as `stop_if_asked`.
void report_progress(std::string_view stage, double fraction);

}  // namespace levykit
