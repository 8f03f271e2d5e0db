#pragma once

#include <array>
#include <mutex>
#include <span>

#include "levykit/model/model.hpp"

namespace levykit::model {

inline constexpr double infinity = Model::unbounded;
inline constexpr std::array both_sides{Side::down, Side::up};

/// What quadrature must know about the density on one side. All sizes are |x|.
struct Shape {
  bool has_jumps = false;
  bool reaches_zero = true;       ///< Otherwise the density is zero below the first knot.
  bool unbounded = true;          ///< Otherwise it is zero beyond the last knot.
  double head_index = -infinity;  ///< The density is like |x|^-(1 + index) near zero; -∞ if it vanishes faster.
  double tail_index = infinity;   ///< The same far out.
  bool resolved = false;          ///< A polynomial of degree 15 between knots, and a power of |x| outside them.
};

class Panels;
class JumpTransform;

/// A Lévy measure. A family gives its density; moments and the exponent follow numerically unless it has better.
class Measure {
 public:
  Measure();
  virtual ~Measure();
  Measure(const Measure&) = delete;
  Measure& operator=(const Measure&) = delete;

  [[nodiscard]] virtual double log_density(Side side, double size) const = 0;
  [[nodiscard]] virtual Shape shape(Side side) const = 0;
  /// Increasing sizes, at least one: each kink and peak of the density, or else a typical size.
  [[nodiscard]] virtual std::vector<double> knots(Side side) const = 0;
  [[nodiscard]] virtual bool is_symmetric() const { return false; }
  [[nodiscard]] virtual std::span<const Model::Atom> atoms() const { return {}; }

  /// The exponent of a process with these jumps: their plain sum if they can be summed, else some compensated one.
  [[nodiscard]] virtual std::complex<double> exponent(double u) const;
  /// The drift of that process, in the sense of `Model::drift`.
  [[nodiscard]] virtual double own_drift() const;
  [[nodiscard]] virtual bool has_closed_exponent() const { return false; }

  [[nodiscard]] virtual double moment(Side side, double power, double low, double high) const;
  [[nodiscard]] virtual double integrate(Side side, const std::function<double(double)>& f, double low,
                                         double high) const;
  [[nodiscard]] virtual double largest(Side side) const;

  /// ∫ x dν over low < |x| <= high, negated if the ends are the other way round.
  [[nodiscard]] double signed_moment(double low, double high) const;
  [[nodiscard]] double activity_index() const;
  [[nodiscard]] bool is_summable() const { return activity_index() < 1; }
  [[nodiscard]] bool has_mean() const;
  /// The exponent holds up to this frequency.
  [[nodiscard]] double highest_frequency() const;
  /// For a side that has jumps. Built on first use.
  [[nodiscard]] const Panels& panels(Side side) const;

 private:
  template <class Table>
  struct Lazy {
    std::once_flag built;
    std::unique_ptr<const Table> table;
  };
  mutable std::array<Lazy<Panels>, 2> panels_;
  mutable std::array<Lazy<JumpTransform>, 2> transforms_;
};

/// A measure given by lists of numbers in place of a family's parameters.
class ListedMeasure : public Measure {
 public:
  /// What the saved form has among its parameters.
  [[nodiscard]] virtual Value::Object lists() const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Measure> scaled(double factor, double speed) const = 0;
};

}  // namespace levykit::model

namespace levykit {

struct Model::Term {
  std::string family;
  Parameters parameters;  ///< Without sigma and drift.
  std::shared_ptr<const model::Measure> measure;
  double sigma = 0;
  std::optional<double> given_drift;  ///< Without it, nothing is added to the measure's own process.

  [[nodiscard]] double drift() const { return given_drift ? *given_drift : measure->own_drift(); }
  /// The speed of the straight line that is added to the measure's own process.
  [[nodiscard]] double location() const;
};

namespace model {

/// The jumps of a model of one term, with no diffusion, and a straight line of this speed between them.
[[nodiscard]] inline Model jumps_alone(const Model& term, double speed = 0) {
  return term.with(0, speed + term.parts().front().measure->own_drift());
}

}  // namespace model

}  // namespace levykit
