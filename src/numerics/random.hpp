#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace levykit::numerics {

/// One stream of the counter-based generator Philox4x32-10. Streams of different (seed, stream) are independent and
/// cost nothing to make, so each task takes its own. The fills are vector code, and far faster than single draws.
class RandomStream {
 public:
  explicit RandomStream(std::uint64_t seed, std::uint64_t stream = 0) : seed_(seed), stream_(stream) {}

  /// Strictly between 0 and 1.
  [[nodiscard]] double uniform() {
    if (uniforms_left_ == 0) fill_uniform(uniforms_), uniforms_left_ = uniforms_.size();
    return uniforms_[--uniforms_left_];
  }
  [[nodiscard]] double normal() {
    if (normals_left_ == 0) fill_normal(normals_), normals_left_ = normals_.size();
    return normals_[--normals_left_];
  }
  /// With unit scale.
  [[nodiscard]] double gamma(double shape);
  [[nodiscard]] std::int64_t poisson(double mean);

  void fill_uniform(std::span<double> draws);
  void fill_normal(std::span<double> draws);
  void fill_exponential(std::span<double> draws);
  void fill_gamma(double shape, std::span<double> draws);
  /// With mean 1 and this shape.
  void fill_inverse_gaussian(double shape, std::span<double> draws);
  /// With unit scale and exponent -|u|^α (1 - iβ sign(u) tan(πα/2)), or -|u| (1 + iβ (2/π) sign(u) log|u|) at α = 1.
  void fill_stable(double alpha, double beta, std::span<double> draws);
  /// Replaces each time by the value at that time of an independent Brownian motion with drift.
  void subordinate(double drift, double sigma, std::span<double> times);

 private:
  template <class Fill>
  void fill_in_batches(std::span<double> draws, const Fill& fill);

  std::uint64_t seed_;
  std::uint64_t stream_;
  std::uint64_t counter_ = 0;
  std::size_t uniforms_left_ = 0;
  std::size_t normals_left_ = 0;
  std::array<double, 64> uniforms_;
  std::array<double, 64> normals_;
};

}  // namespace levykit::numerics
