#pragma once

#include <span>

#include "levykit/model/model.hpp"
#include "levykit/report/page.hpp"
#include "levykit/series/observations.hpp"

/// What the pages of several jobs share.
namespace levykit::report {

/// These stay apart for readers who confuse red and green.
namespace colour {
inline constexpr const char* blue = "#1f6fb2";
inline constexpr const char* red = "#d1492e";
inline constexpr const char* amber = "#d99a1c";
inline constexpr const char* teal = "#1a9988";
inline constexpr const char* purple = "#8458b3";
inline constexpr const char* ink = "#1c2430";
inline constexpr const char* grey = "#8793a3";
inline constexpr const char* pale = "#b6bfca";
inline constexpr std::array series{blue, red, teal, amber, purple, ink, "#c2599a", grey};
}  // namespace colour

/// The labelled lines of a printed summary, as a table of facts.
[[nodiscard]] PageTable facts_of(std::string_view lines, std::string title = "");

/// Its aligned columns, as tables. They must have no empty cells.
[[nodiscard]] std::vector<PageTable> tables_of(std::string_view lines);

[[nodiscard]] Section audit_section(const Input& input);

/// "Close", or "the series".
[[nodiscard]] std::string subject_of(const Input& input);
/// "2,500 prices from a.csv, 2015-01-02 to 2024-12-31".
[[nodiscard]] std::string extent_of(const Input& input);

/// "year", or "unit of time".
[[nodiscard]] std::string time_unit(const Input& input);
/// The title of a figure of one side: "Lévy density of falls".
[[nodiscard]] std::string side_title(const std::string& quantity, const Input& input, Side side);
[[nodiscard]] Axis time_axis(const Input& input);
[[nodiscard]] Axis size_axis(const Input& input);
[[nodiscard]] Axis density_axis(const Input& input);

/// A bar for each name.
[[nodiscard]] Figure bar_figure(std::string name, std::string title, std::string label,
                                const std::vector<std::pair<std::string, double>>& bars);

/// The range of the finite numbers (on a log scale, the positive ones), widened by `margin` of itself at each end.
[[nodiscard]] std::vector<double> limits_of(std::span<const double> numbers, Axis::Scale scale, double margin = 0);

[[nodiscard]] std::string capitalized(std::string text);

}  // namespace levykit::report
