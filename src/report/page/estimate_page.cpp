#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "estimate/shared_steps.hpp"
#include "levykit/report/audit.hpp"
#include "levykit/report/estimate.hpp"
#include "report/page/estimate_figures.hpp"
#include "report/page/parts.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;

constexpr std::size_t jumps_listed = 12;
/// A rate whose interval spans more than this factor is no answer.
constexpr double widest_quoted = 100;

/// The largest round size on a side that was seen often enough to be quoted, else the one seen most.
const RateRow* telling_row(const Estimate& estimate, Side side) {
  const auto merit = [](const RateRow& row) {
    return row.jumps.count >= 5 ? std::pair(5.0, std::abs(row.size)) : std::pair(row.jumps.count, 0.0);
  };
  const RateRow* best = nullptr;
  for (const RateRow& row : estimate.rates)
    if (sign_of(side) * row.size > 0 && !row.jumps.extrapolated && row.jumps.upper < widest_quoted * row.jumps.lower &&
        (best == nullptr || merit(row) > merit(*best)))
      best = &row;
  return best;
}

std::string period_range(const Estimate& estimate, const Interval& period) {
  if (!std::isfinite(period.upper)) return time_text(estimate, period.lower) + " or more";
  const std::string lower = time_text(estimate, period.lower);
  const std::string upper = time_text(estimate, period.upper);
  const std::size_t space = lower.find(' ');
  return (upper.ends_with(lower.substr(space)) ? lower.substr(0, space) : lower) + " to " + upper;
}

std::string count_sentence(const Estimate& estimate) {
  const std::string duration = time_text(estimate, estimate.duration);
  const std::string count = figure(estimate.jump_count);
  const std::string rate = figure(estimate.jump_count / estimate.duration) + " " + per_time_text(estimate);
  if (estimate.input.kind == Kind::events)
    return fmt::format("There were {} events in {}, or {}.", count, duration, rate);
  if (!estimate.diagnostics.has_jumps) return fmt::format("In {}, this series shows no clear sign of jumps.", duration);
  if (estimation::has_shared_steps(estimate))
    return fmt::format("In {}, this series moved in {} of its {} steps, each time by one jump or more.", duration,
                       count, figure(estimate.moves));
  if (!estimate.threshold) return fmt::format("In {}, this series jumped {} times, or {}.", duration, count, rate);
  return fmt::format("In {}, {} of this series' moves stood out as jumps, or {}.", duration, count, rate);
}

std::string rate_sentence(const Estimate& estimate) {
  const bool events = estimate.input.kind == Kind::events;
  if (!events && !estimate.diagnostics.has_jumps) return "Any that it has are too small or too rare to be seen.";
  std::string sentence;
  for (const Side side : {Side::down, Side::up}) {
    const RateRow* row = telling_row(estimate, side);
    if (row == nullptr) continue;
    const std::string size = size_text(estimate, row->size);
    const std::string period = time_text(estimate, row->return_period.value);
    sentence += sentence.empty()
                    ? fmt::format("{} beyond {} comes once every {}", events ? "One" : "A jump", size, period)
                    : fmt::format(", and one beyond {} once every {}", size, period);
  }
  return sentence.empty() ? "The data does not pin down their rate at any size." : sentence + ".";
}

std::string magnitude(const Estimate& estimate, double size) {
  return estimate.input.kind == Kind::prices ? report::percent(size) : figure(size);
}

std::string root_time(const Estimate& estimate) { return "per √" + per_time_text(estimate).substr(4); }

std::string last_sentence(const Estimate& estimate) {
  if (estimate.input.kind == Kind::events)
    return fmt::format("Together they add up to {} {}.", size_text(estimate, estimate.drift), per_time_text(estimate));
  const auto& closed = estimate.closed_hours;
  return fmt::format(
      "Jumps aside, its volatility is {} {}{}.", magnitude(estimate, estimate.volatility), root_time(estimate),
      closed ? ", and closed hours carry " + report::percent(closed->variance_share, 2) + " of all variance" : "");
}

std::vector<Headline> headlines_of(const Estimate& estimate) {
  const bool events = estimate.input.kind == Kind::events;
  std::vector<Headline> headlines{{events                                   ? "Events"
                                   : estimation::has_shared_steps(estimate) ? "Steps with jumps"
                                   : estimate.diagnostics.has_jumps         ? "Jumps found"
                                                                            : "Moves past the threshold",
                                   figure(estimate.jump_count), "in " + time_text(estimate, estimate.duration)}};
  for (const Side side : {Side::down, Side::up})
    if (const RateRow* row = telling_row(estimate, side))
      headlines.push_back({"Beyond " + size_text(estimate, row->size) + ", one every",
                           time_text(estimate, row->return_period.value), period_range(estimate, row->return_period)});
  const Interval& volatility = estimate.volatility_interval;
  if (!events)
    headlines.push_back({"Volatility " + root_time(estimate), magnitude(estimate, volatility.value),
                         magnitude(estimate, volatility.lower) + " to " + magnitude(estimate, volatility.upper)});
  if (const auto largest = report::largest_jumps(estimate, 1); events && !largest.empty())
    headlines.push_back({"Largest", size_text(estimate, largest[0].size),
                         estimate.input.axis == TimeAxis::none ? "" : largest[0].time.text()});
  return headlines;
}

PageTable sensitivity_table(const Estimate& estimate) {
  const auto& rows = estimate.diagnostics.sensitivity;
  if (rows.empty()) return {};
  PageTable table{fmt::format("Sensitivity: jumps beyond ±{}", magnitude(estimate, rows[0].size)),
                  {"Setting", report::capitalized(per_time_text(estimate)), "95% interval", "Found"}};
  for (const auto& [setting, size, rate] : rows)
    table.rows.push_back({setting, figure(rate.value), report::range({rate.value, rate.lower, rate.upper}),
                          figure(std::round(rate.count))});
  return table;
}

PageTable jump_table(const Estimate& estimate) {
  const Input& input = estimate.input;
  const std::vector<Jump> largest = report::largest_jumps(estimate, jumps_listed);
  const bool has_scores = std::ranges::any_of(largest, [](const Jump& jump) { return jump.local_volatility > 0; });
  const bool has_flags = std::ranges::any_of(largest, [](const Jump& jump) { return jump.flags != Suspicion::none; });
  PageTable table{.heading = {"Time", "Size"}};
  if (has_scores) table.heading.emplace_back("Local deviations");
  table.heading.emplace_back(input.source.has_lines ? "Line" : "Row");
  if (has_flags) table.heading.emplace_back("Flag");
  for (const Jump& jump : largest) {
    auto& row = table.rows.emplace_back(std::vector{jump.time.text(), size_text(estimate, jump.size)});
    if (has_scores)
      row.push_back(jump.local_volatility > 0 ? fmt::format("{:.1f}", std::abs(jump.size) / jump.local_volatility)
                                              : "");
    row.push_back(input.source.files.size() > 1 ? input.source.place(jump.line) : std::to_string(jump.line));
    if (has_flags) std::ranges::replace(row.emplace_back(name_of(jump.flags)), '_', ' ');
  }
  return table;
}

}  // namespace

Page page(const Estimate& estimate) {
  const bool events = estimate.input.kind == Kind::events;
  const std::string subject = report::subject_of(estimate.input);
  const std::string summary = text(estimate).substr(audit_lines(estimate.input).size());
  Page page{.title = (events ? "Events in " : "Jumps in ") + subject,
            .subtitle = report::extent_of(estimate.input),
            .answer = count_sentence(estimate) + " " + rate_sentence(estimate) + " " + last_sentence(estimate),
            .headlines = headlines_of(estimate),
            .warnings = estimate.warnings};
  const auto add = [&](Section section) {
    if (!section.figures.empty() ||
        std::ranges::any_of(section.tables, [](auto& table) { return !table.rows.empty(); }))
      page.sections.push_back(std::move(section));
  };
  add({.title = "The data", .figures = report::series_figures(estimate)});
  add({"The Lévy density",
       "How often jumps of each size come. The band is meant to hold the whole curve in 95% of samples.",
       report::density_figures(estimate)});
  add({"Return periods",
       events ? "The mean time between events beyond each size."
       : estimation::has_shared_steps(estimate)
           ? "The mean time between single jumps beyond each size, and between moves, which are their sums."
           : "The mean time between jumps beyond each size. A large move in a turbulent spell is no jump, so the "
             "time between moves of any cause is shown too.",
       report::return_period_figures(estimate), report::tables_of(summary)});
  add({.title = "Findings and diagnostics", .tables = {report::facts_of(summary)}});
  Section grounds{"What the result rests on", "", report::criterion_figures(estimate), {sensitivity_table(estimate)}};
  if (!grounds.figures.empty()) grounds.text = "The projection estimate is the model with the least criterion. ";
  if (!estimate.diagnostics.sensitivity.empty())
    grounds.text += "A rate that can be trusted moves little with the threshold and the sampling step.";
  add(std::move(grounds));
  add({.title = "The largest " + report::found_noun(estimate), .tables = {jump_table(estimate)}});
  add(report::audit_section(estimate.input));
  return page;
}

}  // namespace levykit
