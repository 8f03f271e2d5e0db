#pragma once

#include <span>
#include <vector>

namespace levykit::likelihood {

/// The variable in which a log density is taken to be smooth.
enum class Coordinate { log, root, linear };

/// One way of being smooth: the derivative of this order in this coordinate is penalized.
struct Smoothness {
  Coordinate coordinate = Coordinate::log;
  int order = 2;
};

/// The functions from which a log density is made, on a grid of magnitudes, each stored as one run of values.
///
/// A smoothing spline is a polynomial plus waves whose prior deviations fall as the frequency to the power of the
/// order. In that form the penalty is diagonal, and a stiff spline needs only the first few waves.
class SplineBasis {
 public:
  static constexpr std::size_t base_count = 3;
  static constexpr std::size_t most_waves = 56;

  /// `weights` say where the data lies. Polynomial terms are made orthonormal under them, which frees priors of units.
  SplineBasis(std::span<const double> sizes, std::vector<double> weights);

  [[nodiscard]] std::size_t length() const { return weights_.size(); }
  /// 1, log |x| and |x|: the tempered stable densities.
  [[nodiscard]] const std::vector<double>& base() const { return base_; }
  /// The spline's polynomial terms that are not in the base.
  [[nodiscard]] std::vector<double> polynomials(Smoothness smoothness) const;
  /// Appends the waves of frequency `first` + 1 to `last` to `columns`, which ends with those before them.
  void append_waves(Smoothness smoothness, std::size_t first, std::size_t last, std::vector<double>& columns) const;
  /// The coefficients of the base that come nearest to some values.
  [[nodiscard]] std::vector<double> nearest(std::span<const double> values) const;

  /// How many waves matter when about `degrees` of them are left free.
  [[nodiscard]] static std::size_t waves_for(double degrees);
  /// The prior precision of a wave, such that `count` observations leave about `degrees` of them free.
  [[nodiscard]] static double precision(Smoothness smoothness, std::size_t frequency, double degrees, double count);

 private:
  void append_orthonormal(std::vector<double> column, std::vector<double>& columns) const;
  [[nodiscard]] std::vector<double> positions(Coordinate coordinate) const;

  std::vector<double> sizes_;
  std::vector<double> weights_;
  std::vector<double> base_;
};

/// Weights in proportion to exp(evidence) that sum to 1, and the log of the total evidence.
struct Weights {
  std::vector<double> shares;
  double log_total = 0;
};
[[nodiscard]] Weights weights_of(std::vector<double> log_evidence);

}  // namespace levykit::likelihood
