#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>

namespace levykit::numerics {

/// Calls `task(i)` for each i below `count`, on the threads that the caller's `Monitor` allows, and stops if it asks.
/// A named `stage` reports progress. If tasks throw, the exception of the lowest index is the one rethrown.
/// For results that do not depend on the number of threads, fix the tasks by the input and combine them in order.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task, std::string_view stage = {});

[[nodiscard]] constexpr std::size_t chunk_count(std::size_t size, std::size_t chunk) {
  return (size + chunk - 1) / chunk;
}

/// Calls `task(index, begin, end)` for each run of `chunk` items out of `size`.
template <class Task>
void parallel_chunks(std::size_t size, std::size_t chunk, const Task& task, std::string_view stage = {}) {
  parallel_for(
      chunk_count(size, chunk), [&](std::size_t i) { task(i, i * chunk, std::min(size, (i + 1) * chunk)); }, stage);
}

}  // namespace levykit::numerics
