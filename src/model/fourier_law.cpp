#include <numbers>
#include <utility>

#include "model/law_method.hpp"
#include "model/spectrum.hpp"
#include "numerics/roots.hpp"
#include "numerics/special.hpp"

namespace levykit::model {
namespace {

using std::numbers::pi;

class FourierLaw final : public Law::Method {
 public:
  FourierLaw(const Model& model, double time)
      : model_(model),
        spectrum_(model, time),
        time_(time),
        one_jump_(spectrum_.no_jump * time),
        is_jump_sum_(model.sigma() == 0 && model.activity_index() < 1) {}

  [[nodiscard]] double density(double x) const override {
    return (one_jump_ > 0 ? one_jump_ * model_.density(x) : 0) +
           spectrum_.weight * numerics::normal_density(standardized(x)) / spectrum_.spread +
           spectrum_.integral(0, x).real() / pi;
  }

  // Gil-Pelaez (1951).
  [[nodiscard]] double cdf(double x) const override {
    if (x <= 0 && is_jump_sum_ && model_.largest_jump(Side::down) == 0) return x == 0 ? spectrum_.no_jump : 0;
    double sum = spectrum_.weight * numerics::normal_cdf(standardized(x)) - spectrum_.integral(1, x).imag() / pi;
    if (one_jump_ == 0) return sum;
    if (x < 0) return sum + one_jump_ * model_.tail_mass(Side::down, std::nextafter(-x, 0.0));
    return sum + spectrum_.no_jump + one_jump_ * (model_.moment(0) - model_.tail_mass(Side::up, x));
  }

  // The search is in the distance from zero for a plain sum of jumps, whose mass may crowd there at every scale.
  [[nodiscard]] double quantile(double probability) const override {
    const double origin = is_jump_sum_ && std::abs(standardized(0)) < 10 ? 0 : spectrum_.centre;
    const double at_origin = cdf(origin);
    const double atom = origin == 0 ? spectrum_.no_jump : 0;
    if (probability <= at_origin && probability >= at_origin - atom) return origin;
    const double direction = probability > at_origin ? 1 : -1;
    const auto overshoot = [&](double distance) {
      return direction * (cdf(origin + direction * distance) - probability);
    };
    double far = spectrum_.spread;
    while (overshoot(far) < 0) {
      if (far > 1e280) return direction * infinity;
      far *= far < 1e6 * spectrum_.spread ? 4 : 1e3;
    }
    double near = far / 4;
    while (overshoot(near) > 0) {
      if (near < 1e-100 * spectrum_.spread) return origin;
      far = std::exchange(near, near / 1e3);
    }
    return origin + direction * numerics::find_root(overshoot, near, far, 1e-14 * near);
  }

  [[nodiscard]] double expected_excess(Side side, double x) const override {
    if (model_.tail_index(side) <= 1) return infinity;
    if (!spectrum_.has_mean) return integrated_tail(side, x);
    const double sign = sign_of(side);
    const double z = -sign * standardized(x);
    const double normal = spectrum_.spread * (numerics::normal_density(z) + z * numerics::normal_cdf(z));
    // The remainder has no mass and no mean, so it adds the same to both sides: half of its E|X - x|.
    const double sum = spectrum_.weight * normal - spectrum_.integral(2, x).real() / pi;
    if (one_jump_ == 0) return sum;
    return sum + spectrum_.no_jump * std::max(0.0, -sign * x) + one_jump_ * jump_excess(side, sign * x);
  }

  [[nodiscard]] double error() const override { return spectrum_.error; }

 private:
  [[nodiscard]] double standardized(double x) const { return (x - spectrum_.centre) / spectrum_.spread; }

  /// ∫ max(y - level, 0) ν(dy), with y counted positive on `side`.
  [[nodiscard]] double jump_excess(Side side, double level) const {
    const double from = std::max(level, 0.0);
    const double own = model_.moment(side, 1, from) - level * model_.moment(side, 0, from);
    if (level >= 0) return own;
    const Side other = side == Side::up ? Side::down : Side::up;
    return own - level * model_.moment(other, 0, 0, -level) - model_.moment(other, 1, 0, -level);
  }

  /// For the side with a mean when the other has none. Far out, one jump makes the whole tail.
  [[nodiscard]] double integrated_tail(Side side, double x) const {
    constexpr double far_probability = 1e-10;
    const double sign = sign_of(side);
    const double end = std::max(sign * x, sign * quantile(side == Side::up ? 1 - far_probability : far_probability));
    const auto tail = [&](double t) {
      const double below = cdf(sign * spectrum_.spread * std::sinh(t));
      return spectrum_.spread * std::cosh(t) * (side == Side::up ? 1 - below : below);
    };
    const double near =
        numerics::integrate(tail, std::asinh(sign * x / spectrum_.spread), std::asinh(end / spectrum_.spread), 1e-9);
    return near + (std::isfinite(model_.tail_index(side)) && end > 0 ? time_ * jump_excess(side, end) : 0);
  }

  Model model_;
  Spectrum spectrum_;
  double time_;
  double one_jump_;  ///< What turns ν into the law of the paths with one jump, if those are taken out.
  bool is_jump_sum_;
};

}  // namespace

std::unique_ptr<const Law::Method> fourier_law(const Model& model, double time) {
  return std::make_unique<FourierLaw>(model, time);
}

}  // namespace levykit::model
