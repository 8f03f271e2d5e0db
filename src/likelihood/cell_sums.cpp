#include "likelihood/cell_sums.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "likelihood/cell_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::likelihood::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Measures side by side, one in each lane, with the running totals that sums need.
template <class Tag>
class Measures {
 public:
  using Vector = hn::Vec<Tag>;

  Measures(const CellSums& sums, std::span<const double> measures)
      : length_(sums.length()), rows_(3 * length_ * hn::Lanes(Tag{})) {
    const std::size_t lanes = hn::Lanes(Tag{});
    for (std::size_t lane = 0; lane < std::min(lanes, measures.size() / length_); ++lane)
      for (std::size_t i = 0; i < length_; ++i) rows_[3 * i * lanes + lane] = measures[lane * length_ + i];
    for (std::size_t i = 0; i + 1 < length_; ++i) {
      hn::StoreU(below(i) + mass(i), Tag{}, rows_.data() + (3 * i + 4) * lanes);
      hn::StoreU(hn::MulAdd(mass(i), hn::Set(Tag{}, sums.middles[i]), moment_below(i)), Tag{},
                 rows_.data() + (3 * i + 5) * lanes);
    }
  }

  [[nodiscard]] HWY_INLINE Vector mass(std::size_t cell) const { return row(3 * cell); }
  [[nodiscard]] HWY_INLINE Vector below(std::size_t cell) const { return row(3 * cell + 1); }

  /// The share of a cell's mass that these carry across an edge, as the smaller term.
  [[nodiscard]] HWY_INLINE Vector carried(const CellSums::Crossing& at) const {
    const Vector partly = hn::NegMulAdd(hn::Set(Tag{}, at.gap), below(at.wholly) - below(at.partly),
                                        moment_below(at.wholly) - moment_below(at.partly));
    return hn::MulAdd(partly, hn::Set(Tag{}, at.inverse_width),
                      hn::MulAdd(mass(at.from), hn::Set(Tag{}, at.own_share), below(at.from) - below(at.wholly)));
  }

 private:
  [[nodiscard]] HWY_INLINE Vector moment_below(std::size_t cell) const { return row(3 * cell + 2); }
  [[nodiscard]] HWY_INLINE Vector row(std::size_t index) const {
    return hn::LoadU(Tag{}, rows_.data() + index * hn::Lanes(Tag{}));
  }

  std::size_t length_;
  std::vector<double> rows_;
};

void convolve_each(const CellSums& sums, std::span<const double> law, std::span<double> measures) {
  constexpr hn::CappedTag<double, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  const std::size_t length = sums.length();
  const Measures<hn::CappedTag<double, 1>> own(sums, law);
  std::vector<double> carried_by_law(sums.crossings.size());
  for (std::size_t c = 0; c < carried_by_law.size(); ++c)
    carried_by_law[c] = hn::GetLane(own.carried(sums.crossings[c]));

  std::vector<double> flows((length + 1) * lanes);
  for (std::size_t start = 0; start < measures.size(); start += lanes * length) {
    const std::span block = measures.subspan(start);
    const Measures<hn::CappedTag<double, 8>> others(sums, block);
    std::ranges::fill(flows, 0);
    for (std::size_t c = 0; c < carried_by_law.size(); ++c) {
      const CellSums::Crossing& at = sums.crossings[c];
      double* const into = flows.data() + at.to * lanes;
      const auto flow = hn::MulAdd(others.mass(at.from), hn::Set(d, carried_by_law[c]), hn::LoadU(d, into));
      hn::StoreU(hn::MulAdd(hn::Set(d, law[at.from]), others.carried(at), flow), d, into);
    }
    for (std::size_t i = 0; i < length; ++i) {
      double* const here = flows.data() + i * lanes;
      const auto stays =
          others.mass(i) * hn::Set(d, hn::GetLane(own.below(i)) + law[i]) + hn::Set(d, law[i]) * others.below(i);
      hn::StoreU(stays - hn::LoadU(d, here + lanes) + hn::LoadU(d, here), d, here);
    }
    for (std::size_t lane = 0; lane < std::min(lanes, block.size() / length); ++lane)
      for (std::size_t i = 0; i < length; ++i) block[lane * length + i] = flows[i * lanes + lane];
  }
}

}  // namespace levykit::likelihood::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::likelihood {

HWY_EXPORT(convolve_each);

CellSums::CellSums(const std::vector<double>& edges) : middles{0} {
  for (std::size_t i = 1; i < edges.size(); ++i) middles.push_back(std::midpoint(edges[i - 1], edges[i]));
  middles.push_back(edges.back());
  for (std::size_t from = 1; from < edges.size(); ++from) {
    const double width = edges[from] - edges[from - 1];
    const std::span smaller = std::span(middles).first(from);
    const auto first_above = [&](double size) {
      return static_cast<std::uint16_t>(std::ranges::upper_bound(smaller, size) - smaller.begin());
    };
    for (std::size_t edge = from; edge < edges.size() && edges[edge] - edges[from] < middles[from]; ++edge) {
      const double gap = edges[edge] - edges[from];
      crossings.push_back({static_cast<std::uint16_t>(from), static_cast<std::uint16_t>(edge + 1), first_above(gap),
                           first_above(gap + width), gap, 1 / width, std::min((middles[from] - gap) / width, 1.0) / 2});
    }
  }
}

void CellSums::convolve(std::span<const double> law, std::span<double> measures) const {
  HWY_DYNAMIC_DISPATCH(convolve_each)(*this, law, measures);
}

std::vector<double> CellSums::compound(std::span<const double> rates) const {
  // The law over a short time, with two jumps at most, is added to itself until the time is whole.
  constexpr double most_in_short_time = 1.0 / 32;
  const double total = numerics::extent_of(rates).sum;
  const int doublings = std::max(2, std::ilogb(total / most_in_short_time) + 1);
  const double share = std::ldexp(1.0, -doublings);
  std::vector<double> law(length());
  for (std::size_t i = 0; i < rates.size(); ++i) law[i + 1] = share * rates[i];
  std::vector<double> copy = law;
  convolve(law, copy);
  law[0] = 1;
  const double scaling = 1 / (1 + share * total * (1 + share * total / 2));
  for (std::size_t i = 0; i < length(); ++i) law[i] = scaling * (law[i] + copy[i] / 2);
  for (int round = 0; round < doublings; ++round) convolve(copy = law, law);
  return law;
}

}  // namespace levykit::likelihood
#endif
