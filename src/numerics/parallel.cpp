#include "numerics/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include <atomic>
#include <exception>
#include <mutex>
#include <thread>

#include "levykit/core/monitor.hpp"

namespace levykit::numerics {
namespace {

/// oneTBB's workers do not survive a fork and its locks may be held across one, so such a child works alone.
bool forked_after_threads_started() {
  static const pid_t first_user = getpid();
  return getpid() != first_user;
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task, std::string_view stage) {
  const auto caller = std::this_thread::get_id();
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::mutex mutex;
  std::size_t first_failure = count;
  std::exception_ptr failure;

  // Tasks are handed out in order, so every task before a failed one has started and will finish.
  const auto work = [&](std::size_t /*worker*/) {
    while (!failed) {
      const std::size_t i = next++;
      if (i >= count) return;
      try {
        task(i);
        if (std::this_thread::get_id() != caller) continue;
        stage.empty() ? stop_if_asked() : report_progress(stage, static_cast<double>(i + 1) / count);
      } catch (...) {
        const std::scoped_lock lock(mutex);
        failed = true;
        if (i >= first_failure) return;
        first_failure = i;
        failure = std::current_exception();
      }
    }
  };

  if (count <= 1 || thread_limit() == 1 || forked_after_threads_started()) {
    work(0);
  } else {
    const int available = tbb::this_task_arena::max_concurrency();
    const int threads = thread_limit() > 0 ? std::min(thread_limit(), available) : available;
    const auto spread = [&] {
      tbb::parallel_for(std::size_t{0}, std::min<std::size_t>(count, threads), work, tbb::simple_partitioner());
    };
    // Isolation keeps a waiting thread from taking up an outer loop's worker, which would run to that loop's end.
    threads < available ? tbb::task_arena(threads).execute(spread) : tbb::this_task_arena::isolate(spread);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace levykit::numerics
