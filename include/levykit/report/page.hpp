#pragma once

#include "levykit/core/warning.hpp"
#include "levykit/report/figure.hpp"

namespace levykit {

/// A number set large at the top of a page.
struct Headline {
  std::string label;
  std::string value;
  std::string note;
};

struct PageTable {
  std::string title;
  std::vector<std::string> heading;  ///< Empty for a list of labelled facts.
  std::vector<std::vector<std::string>> rows;
  std::string note;
};

struct Section {
  std::string title;
  std::string text;
  std::vector<Figure> figures;
  std::vector<PageTable> tables;
  std::string preformatted;
};

/// A report as data. Every string is plain text.
struct Page {
  std::string title;
  std::string subtitle;
  std::string answer;
  std::vector<Headline> headlines;
  std::vector<Warning> warnings;
  std::vector<Section> sections;
  std::string command;  ///< What reproduces the result, if that is known.

  [[nodiscard]] std::vector<Figure> figures() const;
};

struct Bound;
struct Estimate;
struct Fit;
struct Predictor;
struct Risk;
struct Study;

[[nodiscard]] Page page(const Bound& bound);
[[nodiscard]] Page page(const Estimate& estimate);
[[nodiscard]] Page page(const Fit& fit);
[[nodiscard]] Page page(const Risk& risk);
[[nodiscard]] Page page(const Predictor& predictor);
[[nodiscard]] Page page(const Study& study);

/// A page that only shows a printed summary.
[[nodiscard]] Page plain_page(std::string title, std::string summary);

/// One file that needs no network.
[[nodiscard]] std::string to_html(const Page& page);

/// The answer, headlines, warnings and first tables with no script, to sit inside a notebook.
[[nodiscard]] std::string to_html_fragment(const Page& page);

}  // namespace levykit
