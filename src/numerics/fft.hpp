#pragma once

#include <complex>
#include <span>

namespace levykit::numerics {

// Sizes are powers of two. Forward is X_k = Σ x_j exp(-2πi jk/n); each inverse divides by n, so that it undoes it.
// Tables are built once per size and shared, so these may be called from any thread.

void fft(std::span<std::complex<double>> values);
void inverse_fft(std::span<std::complex<double>> values);

/// `spectrum` has n/2 + 1 terms for n >= 2 values.
void real_fft(std::span<const double> values, std::span<std::complex<double>> spectrum);
void inverse_real_fft(std::span<const std::complex<double>> spectrum, std::span<double> values);

}  // namespace levykit::numerics
