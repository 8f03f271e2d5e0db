#include "numerics/quadrature.hpp"

#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <queue>

namespace levykit::numerics {
namespace {

struct Piece {
  double low = 0;
  double high = 0;
  double value = 0;
  double error = 0;
  double magnitude = 0;

  Piece(const std::function<double(double)>& f, double from, double to) : low(from), high(to) {
    // Boost reports the error on [-1, 1] whatever the interval, so it is given that interval.
    const double half = (high - low) / 2;
    value = boost::math::quadrature::gauss_kronrod<double, 21>::integrate(
        [&](double t) { return half * f(low + half * (1 + t)); }, -1.0, 1.0, 0, 0.0, &error, &magnitude);
  }
  bool operator<(const Piece& other) const { return error < other.error; }
};

}  // namespace

const GaussRule& gauss_rule() {
  static const GaussRule rule = [] {
    using Source = boost::math::quadrature::gauss<double, GaussRule::size>;
    constexpr std::size_t half = GaussRule::size / 2;
    GaussRule made{};
    for (std::size_t i = 0; i < half; ++i) {
      made.nodes[half + i] = Source::abscissa()[i];
      made.nodes[half - 1 - i] = -Source::abscissa()[i];
      made.weights[half + i] = made.weights[half - 1 - i] = Source::weights()[i];
    }
    return made;
  }();
  return rule;
}

// The worst piece is halved first and their number is capped, so noise in f cannot make the work explode.
double integrate(const std::function<double(double)>& f, double low, double high, double tolerance,
                 double absolute_tolerance) {
  constexpr std::size_t most_pieces = 400;
  const Piece whole(f, low, high);
  double value = whole.value;
  double error = whole.error;
  double magnitude = whole.magnitude;
  const auto unsettled = [&] { return error > std::max(tolerance * magnitude, absolute_tolerance); };
  if (!unsettled()) return value;
  std::priority_queue<Piece> pieces;
  pieces.push(whole);
  while (unsettled() && pieces.size() < most_pieces) {
    const Piece worst = pieces.top();
    pieces.pop();
    const double middle = (worst.low + worst.high) / 2;
    const Piece left(f, worst.low, middle);
    const Piece right(f, middle, worst.high);
    value += left.value + right.value - worst.value;
    error += left.error + right.error - worst.error;
    magnitude += left.magnitude + right.magnitude - worst.magnitude;
    pieces.push(left);
    pieces.push(right);
  }
  return value;
}

}  // namespace levykit::numerics
