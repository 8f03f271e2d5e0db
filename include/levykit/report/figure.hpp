#pragma once

#include <string>
#include <vector>

#include "levykit/core/fields.hpp"

namespace levykit {

struct Axis {
  enum class Scale { linear, log, time };

  std::string label;
  Scale scale = Scale::linear;          ///< Times are seconds since 1970.
  bool percent = false;                 ///< Ticks show fractions as percentages.
  std::vector<double> limits;           ///< Lowest and highest; empty to fit the data.
  std::vector<std::string> categories;  ///< If any, the names of positions 0, 1, 2 and so on.

  static constexpr auto fields() {
    return std::tuple{field("label", &Axis::label, "What it measures"), field("scale", &Axis::scale, "Its scale"),
                      field("percent", &Axis::percent, "Whether ticks are percentages"),
                      field("limits", &Axis::limits, "Lowest and highest; empty to fit the data"),
                      field("categories", &Axis::categories, "The names of positions 0, 1, 2 and so on")};
  }
};
constexpr auto choices(Axis::Scale /*tag*/) { return std::array{"linear", "log", "time"}; }

/// One thing drawn. A NaN leaves a gap.
struct Curve {
  enum class Style { line, dashed, points, band, shade, bars, ring };

  std::string label;  ///< Empty to stay out of the legend.
  Style style = Style::line;
  std::string colour;
  std::vector<double> x;      ///< For a shade, the two ends of the stretch.
  std::vector<double> y;      ///< For a band, its lower edge.
  std::vector<double> upper;  ///< A band's upper edge.

  static constexpr auto fields() {
    return std::tuple{field("label", &Curve::label, "Its entry in the legend"),
                      field("style", &Curve::style, "How it is drawn"),
                      field("colour", &Curve::colour, "As #rrggbb"),
                      field("x", &Curve::x, "Across"),
                      field("y", &Curve::y, "Up; a band's lower edge"),
                      field("upper", &Curve::upper, "A band's upper edge")};
  }
};
constexpr auto choices(Curve::Style /*tag*/) {
  return std::array{"line", "dashed", "points", "band", "shade", "bars", "ring"};
}

/// A chart as data. Chart.js draws it in a report, and matplotlib in Python. Later curves lie on top.
struct Figure {
  std::string name;  ///< What `plot` selects it by; the two sides of zero share one.
  std::string title;
  Axis x;
  Axis y;
  std::vector<Curve> curves;
  bool wide = false;

  static constexpr auto fields() {
    return std::tuple{field("name", &Figure::name, "What plot selects it by"),
                      field("title", &Figure::title, "Its title"),
                      field("x", &Figure::x, "The axis across"),
                      field("y", &Figure::y, "The axis up"),
                      field("curves", &Figure::curves, "What is drawn"),
                      field("wide", &Figure::wide, "Whether it takes a whole row")};
  }
};

}  // namespace levykit
