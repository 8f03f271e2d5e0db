#include <fmt/core.h>

#include <cmath>

#include "levykit/core/convert.hpp"
#include "levykit/io/csv.hpp"
#include "levykit/report/audit.hpp"
#include "levykit/report/estimate.hpp"
#include "levykit/series/reading.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;

std::string counted(double count, std::string_view noun, int digits = 3) {
  const std::string number = figure(count, digits);
  return fmt::format("{} {}{}", number, noun, number == "1" ? "" : "s");
}

std::string calendar_time(double seconds) {
  struct Unit {
    const char* name;
    double length;
    double up_to;
  };
  for (const auto [name, length, up_to] :
       {Unit{"second", 1, 60}, {"minute", 60, 60}, {"hour", 3600, 24}, {"day", seconds_per_day, 300}})
    if (seconds < length * up_to) return counted(seconds / length, name);
  return counted(seconds / seconds_per_year, "year");
}

std::string unit_name(const Estimate& estimate) {
  return estimate.time_unit == "unit" ? "unit of time" : estimate.time_unit;
}

std::string magnitude_text(const Estimate& estimate, double size) {
  return estimate.input.kind == Kind::prices ? report::percent(size) : figure(size);
}

std::string time_line(const Estimate& estimate) {
  std::string line = time_text(estimate, estimate.duration) + " observed";
  if (estimate.moves > 0) line += ", in " + counted(estimate.moves, "move");
  if (estimate.moves > 0 && estimate.input.axis == TimeAxis::timestamps)
    line += ", usually of " + calendar_time(estimate.spacing);
  if (estimate.closed_hours) line += fmt::format(", and {} across closed hours", figure(estimate.closed_hours->count));
  return labelled("Time", line + (estimate.input.kind == Kind::prices ? ". Sizes are log returns."
                                                                      : ". Sizes are in the unit of the values."));
}

std::string diffusion_lines(const Estimate& estimate) {
  std::string lines;
  if (estimate.input.kind != Kind::events) {
    const Interval& volatility = estimate.volatility_interval;
    std::string line = fmt::format("{} per √{} ({} to {}), without jumps.", magnitude_text(estimate, volatility.value),
                                   unit_name(estimate), magnitude_text(estimate, volatility.lower),
                                   magnitude_text(estimate, volatility.upper));
    if (const auto& closed = estimate.closed_hours)
      line += fmt::format(" Closed hours have {} of their own, {} of all variance.",
                          magnitude_text(estimate, closed->volatility), report::percent(closed->variance_share, 2));
    lines = labelled("Volatility", line);
  }
  return lines +
         labelled(estimate.input.kind == Kind::events ? "Total" : "Drift",
                  fmt::format("{} {}, on average.", size_text(estimate, estimate.drift), per_time_text(estimate)));
}

std::string jumps_line(const Estimate& estimate) {
  const std::string count = figure(estimate.jump_count);
  std::string line =
      estimate.input.kind == Kind::events ? count + " events." : count + " moves, which are all that are not zero.";
  if (estimate.threshold && estimate.rule == Rule::single) {
    line = fmt::format("{} beyond {}.", counted(estimate.jump_count, "move"),
                       magnitude_text(estimate, estimate.support.visibility.size_seen_for(0.5)));
  } else if (estimate.threshold) {
    line =
        fmt::format("{} beyond {:.1f} local standard deviations{}, typically {}.", counted(estimate.jump_count, "move"),
                    *estimate.threshold, estimate.daily_pattern ? " for the time of day" : "",
                    magnitude_text(estimate, estimate.support.visibility.size_seen_for(0.5)));
  }
  std::string sizes;
  for (const SideWindow& side : estimate.seen)
    sizes += fmt::format("{} from {} to {}", sizes.empty() ? "" : " and", size_text(estimate, side.sign * side.near),
                         size_text(estimate, side.sign * side.far));
  return labelled("Jumps", sizes.empty() ? line : fmt::format("{} The data speaks for sizes{}.", line, sizes));
}

std::string method_line(const Estimate& estimate) {
  const Projection& projection = estimate.projection;
  if (estimate.method == Method::likelihood)
    return labelled(
        "Method", fmt::format("Log-spline, fitted to {}. {}",
                              estimate.steps == Steps::coarse ? "the law of all moves" : "the jumps", estimate.reason));
  if (projection.cells == 0) return labelled("Method", "Penalized projection.");
  const std::string model =
      projection.basis_kind == BasisKind::trigonometric
          ? fmt::format("waves of {} frequencies", projection.cells)
          : fmt::format("{}s of degree {} on {}", name_of(projection.basis_kind), projection.degree,
                        counted(projection.cells, fmt::format("{} cell", name_of(projection.partition))));
  return labelled("Method",
                  fmt::format("Penalized projection: {}, against {}, the best of {} under penalty {}. {}", model,
                              projection.reference, counted(static_cast<double>(projection.models.size()), "model"),
                              name_of(projection.penalty), projection.coverage));
}

std::string rate_lines(const Estimate& estimate) {
  if (estimate.rates.empty()) return "";
  const bool events = estimate.input.kind == Kind::events;
  const std::string per = per_time_text(estimate);
  std::vector<std::vector<std::string>> rows{
      {"beyond", (events ? "events " : "jumps ") + per, "95% interval", "one every", "found"}};
  if (!events) rows[0].push_back("all moves " + per);
  bool marked = false;
  for (const auto& [size, jumps, period, moves] : estimate.rates) {
    marked = marked || jumps.extrapolated;
    rows.push_back({size_text(estimate, size), figure(jumps.value) + (jumps.extrapolated ? "*" : " "),
                    report::range({jumps.value, jumps.lower, jumps.upper}),
                    jumps.value > 0 ? time_text(estimate, period.value) : "over " + time_text(estimate, period.lower),
                    figure(std::round(jumps.count))});
    if (!events) rows.back().push_back(figure(moves.value));
  }
  return "\n" + report::columns(rows) + (marked ? "  * extrapolated\n" : "");
}

}  // namespace

std::string size_text(const Estimate& estimate, double size) {
  const bool one_sided = estimate.input.kind == Kind::events && estimate.seen.size() < 2;
  return (size > 0 && !one_sided ? "+" : "") + magnitude_text(estimate, size);
}

std::string time_text(const Estimate& estimate, double time) {
  if (estimate.time_unit == "year") return calendar_time(time * seconds_per_year);
  return counted(time, estimate.time_unit) + (estimate.time_unit == "unit" ? " of time" : "");
}

std::string per_time_text(const Estimate& estimate) { return "per " + unit_name(estimate); }

std::string text(const GroupEstimates& groups) { return io::to_csv(to_value(groups.table), to_value(GroupRow{})); }

std::string text(const Summary& summary) {
  std::string lines;
  for (const Piece& piece : summary.pieces)
    lines += audit_lines(piece.input) + report::warning_lines(warnings_of(piece, summary.options.series));
  return lines.empty() ? "An empty summary.\n" : lines;
}

std::string text(const Estimate& estimate) {
  std::string findings;
  for (const Finding& finding : estimate.diagnostics.findings) findings += labelled(finding.topic, finding.text);
  findings += report::warning_lines(estimate.warnings);
  return audit_lines(estimate.input) + time_line(estimate) + diffusion_lines(estimate) + jumps_line(estimate) +
         method_line(estimate) + rate_lines(estimate) + (findings.empty() ? "" : "\n" + findings);
}

}  // namespace levykit
