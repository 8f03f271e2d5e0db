#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "levykit/core/fields.hpp"
#include "levykit/core/warning.hpp"

namespace levykit {

/// One quantity, with a value for each row of its table.
struct StudyColumn {
  std::string name;
  std::vector<double> values;
  std::vector<double> errors;
  bool is_share = false;

  static constexpr auto fields() {
    using S = StudyColumn;
    return std::tuple{field("name", &S::name, "What was measured or computed"),
                      field("values", &S::values, "One value for each row; NaN where it does not apply"),
                      field("errors", &S::errors, "Their Monte Carlo standard errors; empty if they are exact"),
                      field("is_share", &S::is_share, "Whether they are shares of 1, best shown as percentages")};
  }
};

struct StudyTable {
  std::string title;
  std::string heading;
  std::vector<std::string> labels;
  std::vector<StudyColumn> columns;

  static constexpr auto fields() {
    using S = StudyTable;
    return std::tuple{field("title", &S::title, "What the table shows, and its units"),
                      field("heading", &S::heading, "What the rows are"),
                      field("labels", &S::labels, "The name of each row"),
                      field("columns", &S::columns, "The quantities")};
  }
};

struct StudyVerdict {
  std::string claim;
  bool holds = false;
  std::string evidence;

  static constexpr auto fields() {
    using S = StudyVerdict;
    return std::tuple{field("claim", &S::claim, "What the theory says"),
                      field("holds", &S::holds, "Whether the simulation agrees, allowing for its Monte Carlo error"),
                      field("evidence", &S::evidence, "The figure that decides it")};
  }
};

struct StudyCurve {
  std::string label;
  std::vector<double> x;
  std::vector<double> y;
  std::vector<double> errors;

  static constexpr auto fields() {
    using S = StudyCurve;
    return std::tuple{field("label", &S::label, "Its name in a legend"), field("x", &S::x, "Horizontal positions"),
                      field("y", &S::y, "Vertical positions"),
                      field("errors", &S::errors, "Monte Carlo standard errors of y; empty for a curve from theory")};
  }
};

struct StudyFigure {
  std::string title;
  std::string x_label;
  std::string y_label;
  bool log_x = false;
  bool log_y = false;
  std::vector<StudyCurve> curves;

  static constexpr auto fields() {
    using S = StudyFigure;
    return std::tuple{field("title", &S::title, "What the figure shows"),
                      field("x_label", &S::x_label, "The horizontal axis"),
                      field("y_label", &S::y_label, "The vertical axis"),
                      field("log_x", &S::log_x, "Whether the horizontal axis is best drawn on a log scale"),
                      field("log_y", &S::log_y, "The same for the vertical axis"),
                      field("curves", &S::curves, "Its curves")};
  }
};

/// The result of any Monte Carlo study. A seed fixes it, whatever the number of threads.
struct Study {
  int format = 1;
  std::string name;
  std::string setting;
  std::int64_t runs = 0;
  std::int64_t seed = 0;
  std::vector<StudyTable> tables;
  std::vector<StudyVerdict> verdicts;
  std::vector<StudyFigure> figures;
  std::vector<Warning> warnings;

  static constexpr auto fields() {
    using S = Study;
    return std::tuple{field("format", &S::format, "The version of this layout"),
                      field("name", &S::name, "Which study this is"),
                      field("setting", &S::setting, "The process and design that were simulated"),
                      field("runs", &S::runs, "Simulated samples behind each figure"),
                      field("seed", &S::seed, "The seed"),
                      field("tables", &S::tables, "Measured values beside the theory's"),
                      field("verdicts", &S::verdicts, "Each claim, and whether it held"),
                      field("figures", &S::figures, "Curves to draw"),
                      field("warnings", &S::warnings, "What the reader should know")};
  }
};

}  // namespace levykit
