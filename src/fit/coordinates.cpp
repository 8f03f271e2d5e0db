#include "fit/coordinates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/require.hpp"
#include "levykit/core/options.hpp"
#include "model/measure.hpp"

namespace levykit::fitting {

/// A family's jumps at some intensity. The coordinates start with the logs of `sizes` typical sizes.
struct JumpShape {
  std::string family;
  bool is_one_sided = false;
  std::size_t sizes = 0;
  std::vector<Point> others;  ///< Starting values of the remaining coordinates.
  Parameters (*parameters)(const double* at, const Sample& sample) = nullptr;
};

namespace {

using std::exp;

constexpr std::array frequencies{0.5, 0.9};  ///< Two, since jumps near a lattice can hide from one.

double logistic(double x) { return 1 / (1 + exp(-x)); }

const std::vector<JumpShape>& shapes() {
  using P = Parameters;
  static const std::vector<JumpShape> all{
      {"brownian", false, 0, {{}}, [](const double* /*at*/, const Sample& /*sample*/) { return P{}; }},
      {"merton",
       false,
       1,
       {{0}, {1.5}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"rate", 1}, {"sd", exp(at[0])}, {"mean", exp(at[0]) * std::sinh(at[1])}};
       }},
      {"kou",
       false,
       2,
       {{0}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"rate", 1}, {"eta_down", exp(-at[0])}, {"eta_up", exp(-at[1])}, {"p_up", logistic(at[2])}};
       }},
      {"vg",
       false,
       2,
       {{}},
       [](const double* at, const Sample& /*sample*/) { return P{{"c", 1}, {"g", exp(-at[0])}, {"m", exp(-at[1])}}; }},
      {"cgmy",
       false,
       2,
       {{0.1}, {1.5}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"c", 1}, {"g", exp(-at[0])}, {"m", exp(-at[1])}, {"y", 2 - 4 * logistic(-at[2] - 0.4)}};
       }},
      {"nig",
       false,
       2,
       {{}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"alpha", (exp(-at[0]) + exp(-at[1])) / 2}, {"beta", (exp(-at[0]) - exp(-at[1])) / 2}, {"delta", 1}};
       }},
      {"meixner",
       false,
       2,
       {{}},
       [](const double* at, const Sample& /*sample*/) {
         const double a = 2 * std::numbers::pi / (exp(-at[0]) + exp(-at[1]));
         return P{{"a", a}, {"b", a * (exp(-at[0]) - exp(-at[1])) / 2}, {"d", 1}};
       }},
      {"stable",
       false,
       0,
       {{-1, 0}, {0.5, 0}, {2, 0}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"alpha", 0.1 + 1.9 * logistic(at[0])}, {"c_down", logistic(-at[1])}, {"c_up", logistic(at[1])}};
       }},
      {"gamma",
       true,
       1,
       {{}},
       [](const double* at, const Sample& /*sample*/) { return P{{"shape", 1}, {"scale", exp(at[0])}}; }},
      {"inverse_gaussian",
       true,
       1,
       {{}},
       [](const double* at, const Sample& /*sample*/) { return P{{"mean", exp(at[0])}, {"shape", 2 * exp(at[0])}}; }},
      {"exponential",
       true,
       1,
       {{}},
       [](const double* at, const Sample& /*sample*/) { return P{{"rate", 1}, {"scale", exp(at[0])}}; }},
      {"lognormal",
       true,
       1,
       {{-1.5}, {0}},
       [](const double* at, const Sample& /*sample*/) {
         return P{{"rate", 1}, {"log_mean", at[0]}, {"log_sd", exp(at[1])}};
       }},
      {"pareto", true, 0, {{-0.5}, {0.5}, {1.5}}, [](const double* at, const Sample& sample) {
         return P{{"rate", 1}, {"alpha", 0.1 + exp(at[0])}, {"minimum", sample.least}};
       }}};
  return all;
}

const JumpShape& shape_of(const std::string& family) {
  const auto found = std::ranges::find(shapes(), family, &JumpShape::family);
  if (found != shapes().end()) return *found;
  std::vector<std::string> names;
  for (const JumpShape& shape : shapes()) names.push_back(shape.family);
  refuse("`--family` is \"{}\"; it must be among {}{}", family, fmt::join(names, ", "), suggestion(family, names));
}

/// Pareto's minimum is the smallest value only if some steps have one jump alone, which steps with none suggest.
/// Otherwise it is some share of that value.
const JumpShape& shape_for(const std::string& family, const Sample& sample) {
  static const JumpShape free_pareto{
      "pareto", true, 1, {{-0.5}, {0.5}, {1.5}}, [](const double* at, const Sample& data) {
        return Parameters{{"rate", 1}, {"alpha", 0.1 + exp(at[1])}, {"minimum", data.least * logistic(at[0])}};
      }};
  return family == "pareto" && !sample.is_events && !sample.has_zeros ? free_pareto : shape_of(family);
}

/// Minus the log modulus of the sample's characteristic function, summed over the frequencies.
double observed_fall(const Sample& sample) {
  double fall = 0;
  for (const double u : frequencies) {
    std::complex<double> sum;
    for (const Cell& cell : sample.cells)
      if (cell.count > 0) sum += std::polar(cell.count / sample.count, u * cell.sum / cell.count);
    fall -= std::log(std::abs(sum));
  }
  return std::clamp(fall, 1e-6, 5.0);
}

/// The size of exponential jumps that would give the sample's second and fourth moments.
double size_from_moments(const Sample& sample) {
  double second = 0;
  double fourth = 0;
  for (const Cell& cell : sample.cells) {
    if (cell.count == 0) continue;
    const double square = std::pow(cell.sum / cell.count - sample.centre, 2);
    second += cell.count / sample.count * square;
    fourth += cell.count / sample.count * square * square;
  }
  return std::sqrt(std::clamp((fourth / second - (sample.is_events ? 0 : 3 * second)) / 12, 0.01, 1e16));
}

}  // namespace

bool is_one_sided(const std::string& family) { return shape_of(family).is_one_sided; }

Coordinates::Coordinates(const std::string& family, const Sample& sample, bool diffusion)
    : family_(family),
      sample_(sample),
      shape_(shape_for(family, sample)),
      shape_size_(shape_.sizes + shape_.others.front().size()),
      has_jumps_(family != "brownian"),
      has_sigma_(!sample.is_events && (diffusion || !has_jumps_ || family == "merton" || family == "kou")),
      has_location_(!sample.is_events && (has_sigma_ || !shape_.is_one_sided)) {}

Model Coordinates::model_at(std::span<const double> point) const {
  Model model(family_, shape_.parameters(point.data(), sample_));
  std::size_t next = shape_size_;
  if (has_jumps_) {
    const double intensity = sample_.is_events
                                 ? model.moment(0, sample_.threshold)
                                 : -model.exponent(frequencies[0]).real() - model.exponent(frequencies[1]).real();
    require(intensity > 1e-30, "{} has next to no jumps of these sizes", family_);
    model = model.scaled(1, exp(point[next++]) / intensity);
  }
  const double sigma = has_sigma_ ? exp(point[next++]) : 0;
  const model::Measure& measure = *model.parts().front().measure;
  const double bulk = has_location_ ? measure.exponent(frequencies[0]).imag() / frequencies[0] : 0;
  return model.with(sigma, measure.own_drift() + (has_location_ ? sample_.centre + point[next] - bulk : 0));
}

std::vector<Point> Coordinates::starts() const {
  const double fall = sample_.is_events ? 1 : observed_fall(sample_);
  const double fall_per_variance = (frequencies[0] * frequencies[0] + frequencies[1] * frequencies[1]) / 2;
  std::vector<double> sizes{size_from_moments(sample_), 0.4, 1.2, 4};
  if (shape_.is_one_sided && sample_.centre > 3) sizes.push_back(0.7 / sample_.centre);
  if (shape_.sizes == 0) sizes.resize(1);
  const std::vector<double> jump_shares = !has_jumps_ ? Point{0} : has_sigma_ ? Point{0.03, 0.2, 0.7} : Point{1};
  std::vector<Point> starts;
  for (const double size : sizes) {
    for (const Point& others : shape_.others) {
      for (const double share : jump_shares) {
        Point& start = starts.emplace_back(shape_.sizes, std::log(size));
        start.insert(start.end(), others.begin(), others.end());
        if (has_jumps_) start.push_back(std::log(share * fall));
        if (has_sigma_) start.push_back(std::log((1 - share) * fall / fall_per_variance) / 2);
        if (has_location_) start.push_back(0);
      }
    }
  }
  return starts;
}

std::vector<std::string> Coordinates::names() const {
  std::vector<std::string> names = std::ranges::find(families(), family_, &Family::name)->parameters;
  if (has_sigma_) names.emplace_back("sigma");
  if (has_location_) names.emplace_back("drift");
  return names;
}

}  // namespace levykit::fitting
