#include "numerics/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

namespace levykit::numerics {

void sort(std::span<double> numbers) {
  if (!std::ranges::is_sorted(numbers)) hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

}  // namespace levykit::numerics
