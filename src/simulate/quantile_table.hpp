#pragma once

#include <vector>

#include "levykit/model/law.hpp"

namespace levykit::simulation {

/// A law's quantile function as cubic pieces, halved until they fit (Hörmann & Leydold 2003).
class QuantileTable {
 public:
  explicit QuantileTable(const Law& law);

  [[nodiscard]] double at(double probability) const {
    std::size_t j = guide_[static_cast<std::size_t>(probability * guide_size)];
    while (pieces_[j + 1].start <= probability) ++j;
    return pieces_[j].at(probability);
  }
  /// An estimate of the largest error in probability, the law's own included.
  [[nodiscard]] double error() const { return error_; }

 private:
  static constexpr std::size_t guide_size = 4096;

  struct Node {
    double x = 0;
    double cdf = 0;
    double density = 0;
  };
  struct Piece {
    double start = 0;
    double inverse_width = 0;
    double c0 = 0, c1 = 0, c2 = 0, c3 = 0;

    [[nodiscard]] double at(double probability) const {
      const double t = (probability - start) * inverse_width;
      return c0 + t * (c1 + t * (c2 + t * c3));
    }
  };

  static void cover(const Law& law, const Node& left, const Node& right, int depth, std::vector<Piece>& pieces);

  std::vector<Piece> pieces_;
  std::vector<std::uint32_t> guide_;  ///< The piece in which each equal share of probability starts.
  double error_;
};

}  // namespace levykit::simulation
