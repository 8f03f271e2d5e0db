#include "model/measure.hpp"

#include "model/jump_transform.hpp"
#include "model/panels.hpp"

namespace levykit::model {

Measure::Measure() = default;
Measure::~Measure() = default;

const Panels& Measure::panels(Side side) const {
  auto& lazy = panels_[static_cast<std::size_t>(side)];
  std::call_once(lazy.built, [&] { lazy.table = std::make_unique<Panels>(*this, side); });
  return *lazy.table;
}

std::complex<double> Measure::exponent(double u) const {
  std::complex<double> sum;
  for (const Side side : both_sides) {
    if (!shape(side).has_jumps || u == 0) continue;
    auto& lazy = transforms_[static_cast<std::size_t>(side)];
    std::call_once(lazy.built, [&] { lazy.table = std::make_unique<JumpTransform>(panels(side), !is_summable()); });
    const std::complex<double> value = lazy.table->at(std::abs(u));
    sum += u * sign_of(side) > 0 ? value : std::conj(value);
  }
  return sum;
}

double Measure::own_drift() const { return signed_moment(is_summable() ? 0 : 1, has_mean() ? infinity : 1); }

double Measure::moment(Side side, double power, double low, double high) const {
  return low < high && shape(side).has_jumps ? panels(side).moment(power, low, high) : 0;
}

double Measure::integrate(Side side, const std::function<double(double)>& f, double low, double high) const {
  return low < high && shape(side).has_jumps ? panels(side).integrate(f, low, high) : 0;
}

double Measure::largest(Side side) const {
  if (!shape(side).has_jumps) return 0;
  return shape(side).unbounded ? infinity : knots(side).back();
}

double Measure::signed_moment(double low, double high) const {
  if (low > high) return -signed_moment(high, low);
  return is_symmetric() ? 0 : moment(Side::up, 1, low, high) - moment(Side::down, 1, low, high);
}

double Measure::activity_index() const { return std::max(shape(Side::down).head_index, shape(Side::up).head_index); }

bool Measure::has_mean() const { return std::min(shape(Side::down).tail_index, shape(Side::up).tail_index) > 1; }

double Measure::highest_frequency() const {
  double highest = 0x1p400;
  for (const Side side : both_sides)
    if (!has_closed_exponent() && shape(side).head_index >= 0)
      highest = std::min(highest, 1 / panels(side).edges().front());
  return highest;
}

}  // namespace levykit::model

namespace levykit {

// A saved drift that only rounding separates from the measure's own must leave a subordinator one.
double Model::Term::location() const {
  if (!given_drift) return 0;
  const double speed = *given_drift - measure->own_drift();
  return std::abs(speed) < 1e-14 * std::abs(*given_drift) ? 0 : speed;
}

}  // namespace levykit
