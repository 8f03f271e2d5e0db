#include "numerics/sort.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace levykit::numerics {

void sort(std::span<double> numbers) { hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending()); }

}  // namespace levykit::numerics
