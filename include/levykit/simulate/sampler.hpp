#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "levykit/model/model.hpp"

namespace levykit {

/// Which random numbers a draw uses. Different pairs give independent draws, and the same pair the same draws.
struct Seed {
  std::uint64_t seed = 0;
  std::uint64_t stream = 0;
};

/// Draws independent increments of a model over one step. Build it once; it is safe to share between threads.
class IncrementSampler {
 public:
  IncrementSampler(const Model& model, double step);

  /// Works on the calling thread.
  void fill(Seed seed, std::span<double> increments) const;

  /// "exact", or "inversion" if a term is drawn from a table of its law.
  [[nodiscard]] std::string method() const;
  /// An estimate of the largest error in the distribution function of a draw; 0 if exact.
  [[nodiscard]] double error() const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

/// Draws the exact jumps of a model with low < |x| <= high. Build it once; it is safe to share between threads.
class JumpSampler {
 public:
  JumpSampler(const Model& model, double low, double high = Model::unbounded);

  /// Jumps per unit of time.
  [[nodiscard]] double rate() const;
  /// Independent sizes.
  void fill(Seed seed, std::span<double> sizes) const;
  /// The sizes of the jumps during this much time, which are Poisson in number.
  [[nodiscard]] std::vector<double> sizes(Seed seed, double duration) const;

 private:
  struct Plan;
  std::shared_ptr<const Plan> plan_;
};

}  // namespace levykit
