#include "levykit/report/risk.hpp"

#include <fmt/core.h>

#include "levykit/report/audit.hpp"
#include "report/text_layout.hpp"

namespace levykit {
namespace {

using report::figure;
using report::labelled;
using report::percent;
using Rows = std::vector<std::vector<std::string>>;

class Layout {
 public:
  explicit Layout(const Risk& risk)
      : risk_(risk),
        is_series_(risk.volatility.has_value()),
        is_events_(risk.input && risk.input->kind == Kind::events),
        is_return_(risk.input && risk.input->kind == Kind::prices),
        in_years_(risk.input && risk.input->axis == TimeAxis::timestamps) {}

  [[nodiscard]] std::string heading() const {
    const char* direction = risk_.side == Side::down ? "falls" : "rises";
    std::string out = risk_.input ? audit_lines(*risk_.input) : labelled("Model", risk_.model.description());
    out += labelled("Losses", fmt::format("{}, in {}{}", is_events_ ? "the total of the events" : direction,
                                          is_return_    ? "log returns"
                                          : risk_.input ? "the data's unit"
                                                        : "the model's unit",
                                          risk_.input ? ", with 95% intervals" : ""));
    if (is_series_)
      return out + labelled("Volatility", fmt::format("{} for the next step, {} a step in the long run; the law is {}",
                                                      size(*risk_.volatility), size(*risk_.long_run_volatility),
                                                      risk_.model.family()));
    if (is_events_) return out;
    if (risk_.input)
      return out +
             labelled("Law", "sums of jumps at a steady rate, since the series moves one way and has no diffusion");
    return out + labelled("Step", fmt::format("{} of the model's unit of time; `--step` sets it", figure(risk_.step)));
  }

  [[nodiscard]] std::string measures() const {
    Rows rows{led("Volatility", {horizon_name(), "Level", "VaR", "Expected shortfall", "From jumps"})};
    for (const auto& [outlook, horizon, level, var, shortfall, share] : risk_.measures)
      rows.push_back(led(name_of(outlook), {fmt::format("{:g}", horizon), level_text(level), sizes(var),
                                            sizes(shortfall), fmt::format("{:.0f}%", 100 * share)}));
    return table(rows);
  }

  [[nodiscard]] std::string chances() const {
    Rows rows{led("Volatility", {horizon_name(), "Loss beyond", "Chance"})};
    for (const auto& [outlook, horizon, loss, chance] : risk_.chances)
      rows.push_back(led(name_of(outlook), {fmt::format("{:g}", horizon), size(loss), with_range(chance, true)}));
    return table(rows);
  }

  [[nodiscard]] std::string expected() const {
    Rows rows{{horizon_name(), "Mean total loss"}};
    if (risk_.layer)
      rows[0].push_back(fmt::format("Mean loss to the layer {:g} to {:g}", (*risk_.layer)[0], (*risk_.layer)[1]));
    for (const auto& [horizon, total, layer] : risk_.expected) {
      rows.push_back({fmt::format("{:g}", horizon), sizes(total)});
      if (layer) rows.back().push_back(sizes(*layer));
    }
    return is_events_ || risk_.layer || risk_.side == Side::up ? table(rows) : "";
  }

  [[nodiscard]] std::string backtest() const {
    if (!risk_.backtest) return "";
    Rows rows{{"Backtest", "Steps", "Level", "Breaches", "Kupiec p", "Christoffersen p", "Quantile loss"}};
    for (const BacktestScore& score : risk_.backtest->scores)
      rows.push_back({score.method, fmt::format("{:g}", score.horizon), level_text(score.level),
                      fmt::format("{}/{} = {:.2f}%", score.breaches, score.forecasts, 100 * score.breach_rate),
                      fmt::format("{:.3f}", score.kupiec), fmt::format("{:.3f}", score.christoffersen),
                      size(score.quantile_loss)});
    return table(rows);
  }

 private:
  static std::string table(const Rows& rows) { return rows.size() > 1 ? "\n" + report::columns(rows) : ""; }
  static std::string level_text(double level) { return fmt::format("{:.9g}%", 100 * level); }

  static std::string number(double value, bool as_percent) {
    if (!std::isfinite(value)) return std::isnan(value) ? "undefined" : value > 0 ? "infinite" : "-infinite";
    return as_percent ? percent(value) : figure(value);
  }

  static std::string with_range(const Interval& interval, bool as_percent) {
    std::string value = number(interval.value, as_percent);
    if (!(interval.lower < interval.upper)) return value;
    return fmt::format("{} ({} to {})", value, number(interval.lower, as_percent), number(interval.upper, as_percent));
  }

  [[nodiscard]] std::string size(double value) const { return number(value, is_return_); }
  [[nodiscard]] std::string sizes(const Interval& interval) const { return with_range(interval, is_return_); }
  [[nodiscard]] std::string horizon_name() const { return !is_events_ ? "Steps" : in_years_ ? "Years" : "Time"; }

  /// Only a series has two outlooks, and so a column for them.
  [[nodiscard]] std::vector<std::string> led(const char* outlook, std::vector<std::string> row) const {
    if (is_series_) row.insert(row.begin(), outlook);
    return row;
  }

  const Risk& risk_;
  bool is_series_;
  bool is_events_;
  bool is_return_;
  bool in_years_;
};

}  // namespace

std::string text(const Risk& risk) {
  const Layout layout(risk);
  return layout.heading() + layout.measures() + layout.chances() + layout.expected() + layout.backtest() +
         report::warning_lines(risk.warnings);
}

}  // namespace levykit
