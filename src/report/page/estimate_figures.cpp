#include "report/page/estimate_figures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "estimate/shared_steps.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit::report {
namespace {

using enum Curve::Style;
using Scale = Axis::Scale;

constexpr std::size_t most_jumps_drawn = 2500;
constexpr double nearly_always = 0.9;

void add(Curve& curve, double x, double y) {
  curve.x.push_back(x);
  curve.y.push_back(y);
}

void add(Curve& curve, double x, double lower, double upper) {
  add(curve, x, lower);
  curve.upper.push_back(upper);
}

void add_if_drawn(Figure& figure, Curve curve) {
  if (std::ranges::any_of(curve.y, [](double y) { return std::isfinite(y); }))
    figure.curves.push_back(std::move(curve));
}

/// The trace with a point of NaNs in each hole, so that no line is drawn across one.
std::vector<TracePoint> broken_trace(const std::vector<TracePoint>& trace) {
  std::vector<TracePoint> broken;
  for (const TracePoint& point : trace) {
    const double gap = broken.empty() ? 0 : point.time.value - broken.back().time.value;
    if (trace.size() > 100 && gap > (trace.back().time.value - trace.front().time.value) / 20)
      broken.push_back({{point.time.value - gap / 2}, NAN, NAN, NAN, NAN});
    broken.push_back(point);
  }
  return broken;
}

Figure moves_figure(const Estimate& estimate, const std::vector<TracePoint>& trace) {
  const Input& input = estimate.input;
  const bool events = input.kind == Kind::events;
  Figure figure{"jumps",
                events               ? "The events"
                : estimate.threshold ? "Moves, threshold and jumps"
                                     : "Moves",
                time_axis(input),
                size_axis(input),
                {},
                true};
  figure.y.scale = Scale::linear;
  if (!events) figure.y.label = input.kind == Kind::prices ? "log return" : "move";
  Curve moves{"All moves", Curve::Style::line, colour::pale};
  Curve above{estimate.daily_pattern ? "Threshold, averaged over the day" : "Threshold", Curve::Style::line,
              colour::blue};
  Curve below{"", Curve::Style::line, colour::blue};
  for (const TracePoint& point : trace) {
    add(moves, point.time.value, point.lowest_move);
    add(moves, point.time.value, point.highest_move);
    const double limit = estimate.rule == Rule::single && !std::isnan(point.value)
                             ? estimate.support.visibility.size_seen_for(0.5)
                             : estimate.threshold.value_or(NAN) * point.local_volatility;
    add(above, point.time.value, limit);
    add(below, point.time.value, -limit);
  }
  const std::vector<Jump> largest = largest_jumps(estimate, most_jumps_drawn);
  const bool is_cut = static_cast<double>(largest.size()) < estimate.jump_count;
  const std::string noun = found_noun(estimate);
  Curve jumps{is_cut ? fmt::format("The {} largest {}", report::figure(static_cast<double>(largest.size())), noun)
                     : capitalized(noun),
              points, events ? colour::blue : colour::red};
  Curve suspects{"Suspected faults in the data", points, colour::purple};
  for (const Jump& jump : largest) add(jump.flags == Suspicion::none ? jumps : suspects, jump.time.value, jump.size);
  if (events && std::ranges::all_of(jumps.y, [](double size) { return size > 0; })) {
    figure.y.scale = Scale::log;
    figure.y.limits = limits_of(jumps.y, Scale::log, 0.05);
  }
  std::vector<double> times = moves.x;
  times.insert(times.end(), jumps.x.begin(), jumps.x.end());
  figure.x.limits = limits_of(times, Scale::linear, 0.005);
  for (Curve* curve : {&moves, &above, &below, &jumps, &suspects}) add_if_drawn(figure, std::move(*curve));
  return figure;
}

/// One side's part of the curve, with sizes as rising magnitudes.
std::vector<CurvePoint> side_of(const Estimate& estimate, Side side) {
  std::vector<CurvePoint> curve;
  for (const CurvePoint& point : estimate.curve)
    if (sign_of(side) * point.size > 0) curve.emplace_back(point).size = std::abs(point.size);
  std::ranges::sort(curve, {}, &CurvePoint::size);
  return curve;
}

template <class Test>
void add_shades(Figure& figure, const std::vector<CurvePoint>& curve, std::string label, const char* colour,
                const Test& test) {
  for (auto begin = curve.begin(); (begin = std::find_if(begin, curve.end(), test)) != curve.end();) {
    const auto end = std::find_if_not(begin, curve.end(), test);
    const double high = (end == curve.end() ? end - 1 : end)->size;
    if (begin->size < high) figure.curves.push_back({std::exchange(label, ""), shade, colour, {begin->size, high}});
    begin = end;
  }
}

/// Axes for one side, with the sizes that the data shows poorly or not at all shaded.
Figure side_figure(const Estimate& estimate, const std::vector<CurvePoint>& curve, Side side, std::string name,
                   Axis up) {
  const char* quantity = name == "density" ? "Lévy density" : "Return periods";
  Figure figure{std::move(name), side_title(quantity, estimate.input, side), size_axis(estimate.input), std::move(up)};
  figure.x.limits = {curve.front().size, curve.back().size};
  add_shades(figure, curve, "Censored: often below the threshold", colour::amber,
             [](const CurvePoint& point) { return !point.extrapolated && point.seen_share < nearly_always; });
  add_shades(figure, curve, "Extrapolated", colour::grey, [](const CurvePoint& point) { return point.extrapolated; });
  return figure;
}

/// Gives the two sides one vertical scale. A band that leaves it is cut, since neither drawer can show 0 or infinity.
void share_limits(std::vector<Figure>& figures, std::vector<double> numbers) {
  constexpr double most_range = 1e9;
  std::vector<double> limits = limits_of(numbers, Scale::log, 0.08);
  if (limits.empty()) return;
  if (figures.front().name == "density") {
    limits[0] = std::max(limits[0], limits[1] / most_range);
  } else {
    limits[1] = std::min(limits[1], limits[0] * most_range);
  }
  for (Figure& figure : figures) {
    figure.y.limits = limits;
    for (Curve& curve : figure.curves)
      for (auto* edge : {&curve.y, &curve.upper})
        for (double& y : *edge)
          y = curve.style == band && !std::isnan(y) ? std::clamp(y, limits[0] / 2, limits[1] * 2) : y;
  }
}

}  // namespace

std::string found_noun(const Estimate& estimate) {
  if (estimate.input.kind == Kind::events) return "events";
  return estimation::has_shared_steps(estimate) ? "moves" : "jumps";
}

std::vector<Jump> largest_jumps(const Estimate& estimate, std::size_t count) {
  std::vector<Jump> largest(std::min(count, estimate.jumps.size()));
  std::partial_sort_copy(estimate.jumps.begin(), estimate.jumps.end(), largest.begin(), largest.end(),
                         [](const Jump& one, const Jump& other) { return std::abs(one.size) > std::abs(other.size); });
  return largest;
}

std::vector<Figure> series_figures(const Estimate& estimate) {
  const Input& input = estimate.input;
  const std::vector<TracePoint> trace = broken_trace(estimate.trace);
  Figure moves = moves_figure(estimate, trace);
  if (moves.curves.empty()) return {};
  if (input.kind == Kind::events || input.kind == Kind::increments) return {moves};
  Curve values{"", Curve::Style::line, colour::ink};
  for (const TracePoint& point : trace) add(values, point.time.value, point.value);
  const std::string& column = input.source.value_column;
  Figure series{"series", "The series",
                moves.x,  {!column.empty() ? column : input.kind == Kind::prices ? "price" : "level"},
                {values}, true};
  return {series, moves};
}

std::vector<Figure> density_figures(const Estimate& estimate) {
  std::vector<Figure> figures;
  std::vector<double> heights;
  for (const Side side : {Side::down, Side::up}) {
    const std::vector<CurvePoint> curve = side_of(estimate, side);
    if (curve.size() < 2) continue;
    Figure& figure = figures.emplace_back(side_figure(estimate, curve, side, "density", density_axis(estimate.input)));
    Curve limits{"95% band", band, colour::blue};
    Curve density{"Estimate", Curve::Style::line, colour::blue};
    Curve projection{"Projection estimate", dashed, colour::red};
    for (const CurvePoint& point : curve) {
      add(limits, point.size, point.density.lower, point.density.upper);
      add(density, point.size, point.density.value);
      add(projection, point.size,
          point.projection > 0 && estimate.method != Method::projection ? point.projection : NAN);
      heights.push_back(point.density.value);
      if (point.projection > point.density.value) heights.push_back(point.projection);
    }
    for (Curve* one : {&limits, &projection, &density}) add_if_drawn(figure, std::move(*one));
  }
  share_limits(figures, std::move(heights));
  return figures;
}

std::vector<Figure> return_period_figures(const Estimate& estimate) {
  const bool events = estimate.input.kind == Kind::events;
  const std::string unit = estimate.time_unit == "unit" ? "time" : estimate.time_unit + "s";
  std::vector<Figure> figures;
  std::vector<double> heights;
  for (const Side side : {Side::down, Side::up}) {
    const std::vector<CurvePoint> curve = side_of(estimate, side);
    if (curve.size() < 2) continue;
    Figure& figure = figures.emplace_back(
        side_figure(estimate, curve, side, "return_periods", {unit + " between them, on average", Scale::log}));
    Curve limits{"95% interval", band, colour::blue};
    Curve jumps{events ? "Estimate" : "Jumps", Curve::Style::line, colour::blue};
    Curve moves{"All moves", dashed, colour::teal};
    Curve observed{events ? "Observed" : capitalized(found_noun(estimate)) + " observed", points, colour::ink};
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const CurvePoint& point = curve[i];
      const Interval period = estimate.jump_rate(sign_of(side) * point.size).return_period();
      add(limits, point.size, period.lower, period.upper);
      add(jumps, point.size, 1 / point.jump_rate);
      add(moves, point.size, events ? NAN : 1 / point.move_rate);
      const bool steps_here = i + 1 == curve.size() || curve[i + 1].observed_jump_rate != point.observed_jump_rate;
      if (steps_here && point.observed_jump_rate > 0 && !point.extrapolated)
        add(observed, point.size, 1 / point.observed_jump_rate);
      heights.insert(heights.end(), {std::min(jumps.y.back(), 100 * estimate.duration), moves.y.back()});
    }
    for (Curve* one : {&limits, &moves, &jumps, &observed}) add_if_drawn(figure, std::move(*one));
  }
  share_limits(figures, std::move(heights));
  return figures;
}

std::vector<Figure> criterion_figures(const Estimate& estimate) {
  const Projection& projection = estimate.projection;
  std::map<int, Curve> by_degree;
  Curve chosen{"Chosen", ring, colour::ink};
  std::vector<double> criteria;
  for (const ModelScore& model : projection.models) {
    if (!model.admissible) continue;
    add(by_degree[model.degree], model.dimension, model.criterion);
    criteria.push_back(model.criterion);
    if (model.cells == projection.cells && model.degree == projection.degree)
      add(chosen, model.dimension, model.criterion);
  }
  if (criteria.size() < 2) return {};
  Figure figure{"criterion", "Each model's criterion", {"basis functions", Scale::log}, {"penalty less squared norm"}};
  std::vector<double> dimensions;
  for (auto& [degree, curve] : by_degree) {
    curve.label = projection.basis_kind == BasisKind::trigonometric ? "Waves" : fmt::format("Degree {}", degree);
    curve.colour = colour::series.at(figure.curves.size() / 2 % colour::series.size());
    dimensions.insert(dimensions.end(), curve.x.begin(), curve.x.end());
    figure.curves.push_back({"", points, curve.colour, curve.x, curve.y});
    figure.curves.push_back(std::move(curve));
  }
  add_if_drawn(figure, std::move(chosen));
  // The worst models would flatten the part that decides.
  std::ranges::sort(criteria);
  if (criteria.size() > 10) criteria.resize(criteria.size() * 4 / 5);
  figure.x.limits = limits_of(dimensions, Scale::log, 0.03);
  figure.y.limits = limits_of(criteria, Scale::linear, 0.1);
  return {figure};
}

}  // namespace levykit::report
