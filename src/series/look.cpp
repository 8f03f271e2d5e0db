#include "series/look.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/order.hpp"

namespace levykit::series {

Look::Look(const Rows& rows, const Calendar& calendar, std::size_t most) {
  constexpr std::size_t run = 256;
  const std::size_t first = rows.differenced() ? 1 : 0;
  for (std::size_t start = first; start < rows.size(); start += std::max(run, rows.size() * run / most)) {
    check_values(rows, start - first, std::min(rows.size(), start + run));
    for (std::size_t row = start; row < std::min(rows.size(), start + run); ++row) {
      const bool timed = row > 0 && !rows.data.times.empty();
      if (timed && calendar.classify(rows.time(row - 1), rows.time(row)) != Gap::open) continue;
      sizes.push_back(rows.move(row));
      waits.push_back(timed ? calendar.wait(rows.time(row - 1), rows.time(row)) : 1);
      changes.push_back(rows.data.values[row] - (rows.differenced() ? rows.data.values[row - 1] : 0));
    }
  }
}

double typical_size(const std::vector<double>& sizes, double share) {
  std::vector<double> magnitudes;
  for (const double size : sizes)
    if (size != 0) magnitudes.push_back(std::abs(size));
  return magnitudes.empty() ? 0 : numerics::quantile(std::move(magnitudes), share);
}

}  // namespace levykit::series
