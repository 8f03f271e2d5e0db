#include "levykit/core/monitor.hpp"

#include "core/require.hpp"

namespace levykit {
namespace {

thread_local const Monitor* current = nullptr;

}  // namespace

MonitorScope::MonitorScope(const Monitor& monitor) : outer_(current) {
  require(monitor.threads >= 0, "`--threads` is {}; it must be 0 (one per core) or more", monitor.threads);
  current = &monitor;
}

MonitorScope::~MonitorScope() { current = outer_; }

int thread_limit() { return current != nullptr ? current->threads : 0; }

void stop_if_asked() {
  if (current != nullptr && current->should_stop && current->should_stop()) throw Interrupted();
}

void report_progress(std::string_view stage, double fraction) {
  if (current != nullptr && current->progress) current->progress(stage, fraction);
  stop_if_asked();
}

}  // namespace levykit
