#pragma once

#include <cstddef>
#include <span>

namespace levykit::numerics {

struct Extent {
  double least;
  double most;
  double sum;  ///< Not finite if any number is not.
};

[[nodiscard]] Extent extent_of(std::span<const double> numbers);

/// Each number must be positive and finite.
void log_in_place(std::span<double> numbers);
/// No number may be NaN. Arguments are held within ±700, so the results are positive and finite.
void exp_in_place(std::span<double> numbers);

/// Adds to `sums` those of the first `order` Legendre polynomials, at most 32, at (position - origin) stretch - 1.
void add_legendre_sums(std::span<const double> positions, double origin, double stretch, std::size_t order,
                       double* sums);

/// Vectors of one length, stored one after another.
struct Vectors {
  const double* data;
  std::size_t count;
  std::size_t length;
};

/// out[i * right.count + j] = left_i · right_j.
void dot_products(Vectors left, Vectors right, double* out);
/// The same, where left_i is the numbers from `line + starts[i]` on.
void dot_products_at(const double* line, std::span<const int> starts, Vectors right, double* out);
/// out[i * count + j] = Σ_k weights[k] vector_i[k] vector_j[k].
void weighted_gram(Vectors vectors, const double* weights, double* out);
/// out = Σ_i factors[i] vector_i.
void combine(Vectors vectors, const double* factors, double* out);

}  // namespace levykit::numerics
