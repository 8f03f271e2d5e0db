#include "levykit/simulate/buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/require.hpp"

namespace levykit {

Buffer::Buffer(std::size_t size) : size_(size) {
  constexpr std::size_t huge_page = 2 << 20;
  const double memory = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  const double wanted = static_cast<double>(size) * sizeof(double);
  const std::size_t alignment = wanted >= 2 * huge_page ? huge_page : 64;
  const std::size_t bytes = (size * sizeof(double) / alignment + 1) * alignment;
  if (wanted < memory) numbers_.reset(static_cast<double*>(std::aligned_alloc(alignment, bytes)), std::free);
  require(numbers_ != nullptr,
          "{} numbers need {:.3g} GB, which this machine cannot give; the command streams them to a file", size,
          wanted / 1e9);
#ifdef MADV_HUGEPAGE
  // Faulting in small pages would cost as much as drawing the numbers.
  if (alignment == huge_page) madvise(numbers_.get(), bytes, MADV_HUGEPAGE);
#endif
}

Buffer Buffer::from_value(const Value& value) {
  const Value::Numbers numbers = value.as_numbers("the array");
  Buffer buffer(numbers.size());
  std::ranges::copy(numbers, buffer.begin());
  return buffer;
}

}  // namespace levykit
