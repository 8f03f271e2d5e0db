#pragma once

#include <complex>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levykit/core/value.hpp"

namespace levykit {

/// The sign of a jump.
enum class Side { down, up };

[[nodiscard]] constexpr double sign_of(Side side) { return side == Side::up ? 1 : -1; }

using Parameters = std::map<std::string, double, std::less<>>;

/// One side of a tabulated Lévy density. It is zero below the first size, and a side with no sizes has no jumps.
struct TabulatedSide {
  /// Continues the density beyond the last size in proportion to exp(-rate |x|) |x|^-power.
  struct Tail {
    double rate = 0;
    double power = 0;  ///< Above 1 if `rate` is 0.
  };

  std::vector<double> sizes;          ///< Increasing values of |x|.
  std::vector<double> log_densities;  ///< Interpolated linearly in log |x|.
  std::optional<Tail> tail;
};

/// A real Lévy process: diffusion, drift and Lévy measure ν. It is immutable, cheap to copy and safe to share between
/// threads. Every rate is per unit of time.
///
/// In each factory `drift` is the mean at time 1 or, where there is no mean, the drift when jumps up to size 1 are
/// compensated. It defaults to 0, except that jumps that only go up and can be summed get nothing added to their sum.
class Model {
 public:
  static constexpr double unbounded = std::numeric_limits<double>::infinity();

  /// The process that stays at zero.
  Model();
  /// A member of a family in `families()`; `sigma` and `drift` may be among the parameters.
  Model(std::string_view family, const Parameters& parameters);

  /// Reads "nig:alpha=60,beta=-5,delta=2", or several such terms joined by "+".
  [[nodiscard]] static Model parse(std::string_view text);
  /// Jumps of these sizes, each at its own rate.
  [[nodiscard]] static Model listed(std::vector<double> sizes, std::vector<double> rates, double sigma = 0,
                                    std::optional<double> drift = {});
  [[nodiscard]] static Model tabulated(TabulatedSide down, TabulatedSide up, double sigma = 0,
                                       std::optional<double> drift = {});
  /// Jumps between `low` and `high` with this Lévy density, which is sampled here and not kept.
  [[nodiscard]] static Model from_density(const std::function<double(double)>& density, double low = -unbounded,
                                          double high = unbounded, double sigma = 0, std::optional<double> drift = {});

  /// The sum of independent processes.
  [[nodiscard]] Model operator+(const Model& other) const;
  /// The process `factor` times this one, with its clock running `speed` times as fast.
  [[nodiscard]] Model scaled(double factor, double speed = 1) const;
  /// The same jumps with another diffusion and drift.
  [[nodiscard]] Model with(double sigma, double drift) const;

  /// A name from `families()`, or "listed", "tabulated", "density" or "sum".
  [[nodiscard]] std::string family() const;
  /// The family's parameters, with `sigma` and `drift`.
  [[nodiscard]] Parameters parameters() const;
  /// The terms of a sum; any other model is its own only term.
  [[nodiscard]] std::vector<Model> terms() const;
  /// What `parse` reads, or a few words for a model that has no such form.
  [[nodiscard]] std::string description() const;

  [[nodiscard]] double sigma() const;
  [[nodiscard]] double drift() const;
  /// At time 1. Infinite if one tail has no mean, NaN if neither has.
  [[nodiscard]] double mean() const;
  /// At time 1; may be infinite.
  [[nodiscard]] double variance() const { return cumulant(2); }
  [[nodiscard]] double cumulant(int order) const;
  /// ψ(u), where E exp(iuZ_t) = exp(tψ(u)).
  [[nodiscard]] std::complex<double> exponent(double u) const;

  /// The Lévy density. Listed sizes have none.
  [[nodiscard]] double density(double x) const;
  /// The rate of jumps on this side with |x| > size.
  [[nodiscard]] double tail_mass(Side side, double size) const { return moment(side, 0, size); }
  /// ∫ |x|^power dν over low < |x| <= high on this side, to about 12 digits; infinite if it diverges.
  /// Powers 0, 1 and 2 come from a table built on first use.
  [[nodiscard]] double moment(Side side, double power, double low = 0, double high = unbounded) const;
  /// The same over both sides.
  [[nodiscard]] double moment(double power, double low = 0, double high = unbounded) const {
    return moment(Side::down, power, low, high) + moment(Side::up, power, low, high);
  }
  /// ∫ f(|x|) dν over low < |x| <= high on this side, by adaptive quadrature. The integral must converge.
  [[nodiscard]] double integrate(Side side, const std::function<double(double)>& f, double low = 0,
                                 double high = unbounded) const;

  struct Atom {
    double size = 0;
    double rate = 0;
  };
  /// The listed sizes, in increasing order.
  [[nodiscard]] std::vector<Atom> atoms() const;
  /// Whether ν(-A) = ν(A), as far as each term's parameters show it.
  [[nodiscard]] bool is_symmetric() const;
  /// The largest |x| on this side: 0 if it has no jumps, and often infinite.
  [[nodiscard]] double largest_jump(Side side) const;
  [[nodiscard]] double largest_jump() const { return std::max(largest_jump(Side::down), largest_jump(Side::up)); }
  /// Near zero the density grows like |x|^-(1 + index). It is 0 or less if jumps are few or the growth is 1/|x|.
  [[nodiscard]] double activity_index() const;
  /// Moments of the large jumps on this side are finite below this order; infinite for a light tail.
  [[nodiscard]] double tail_index(Side side) const;

  /// The saved form, which reads back exactly.
  [[nodiscard]] Value to_value() const;
  [[nodiscard]] static Model from_value(const Value& value);

  /// The library's own view of a term.
  struct Term;
  [[nodiscard]] const std::vector<Term>& parts() const { return *terms_; }

 private:
  explicit Model(std::vector<Term> terms);

  std::shared_ptr<const std::vector<Term>> terms_;
};

struct Family {
  std::string name;
  std::vector<std::string> parameters;  ///< Besides `sigma` and `drift`.
};

/// The families that `Model` knows by name.
[[nodiscard]] const std::vector<Family>& families();

}  // namespace levykit
