#include "levykit/series/jump_sample.hpp"

#include <algorithm>
#include <cmath>

namespace levykit {

double Visibility::at(double size) const {
  if (thresholds.empty()) return 1;
  const auto passed = std::ranges::upper_bound(thresholds, std::abs(size)) - thresholds.begin();
  return passed == 0 ? 0 : shares[passed - 1];
}

double Visibility::mean(double low, double high) const {
  double sum = 0;
  double from = low;
  for (auto next = std::ranges::upper_bound(thresholds, low); next != thresholds.end() && *next < high; ++next) {
    sum += at(from) * (*next - from);
    from = *next;
  }
  return from == low ? at(low) : (sum + at(from) * (high - from)) / (high - low);
}

double Visibility::size_seen_for(double share) const {
  if (thresholds.empty()) return 0;
  const auto index = static_cast<std::size_t>(std::ranges::lower_bound(shares, share) - shares.begin());
  return thresholds[std::min(index, thresholds.size() - 1)];
}

double JumpSample::count() const {
  auto count = static_cast<double>(sizes.size());
  for (const SizeCell& cell : cells) count += cell.count;
  return count;
}

double rounding_of(std::span<const double> sizes) {
  constexpr std::size_t sample_size = 256;
  constexpr double tolerance = 1e-6;
  std::vector<double> sample;
  for (std::size_t i = 0; i < sizes.size(); i += 1 + sizes.size() / sample_size)
    if (sizes[i] != 0) sample.push_back(std::abs(sizes[i]));
  std::ranges::sort(sample);
  std::vector<double> gaps;
  for (std::size_t i = 1; i < sample.size(); ++i)
    if (sample[i] - sample[i - 1] > tolerance * sample[i]) gaps.push_back(sample[i] - sample[i - 1]);
  // A few distinct sizes are sizes in their own right.
  if (gaps.size() < 3 || 10 * gaps.size() > 9 * (sample.size() - 1)) return 0;
  gaps.push_back(sample.front());
  const double step = std::ranges::min(gaps);
  const auto on_grid =
      std::ranges::count_if(sample, [&](double size) { return std::abs(std::remainder(size, step)) < 0.02 * step; });
  return 20 * static_cast<std::size_t>(on_grid) >= 19 * sample.size() ? step : 0;
}

}  // namespace levykit
