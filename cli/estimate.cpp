#include "levykit/report/estimate.hpp"

#include "command.hpp"
#include "levykit/io/csv.hpp"
#include "levykit/io/printable.hpp"
#include "levykit/io/summaries.hpp"

namespace levykit::cli {
namespace {

struct Settings {
  io::ReadOptions reading;
  EstimateOptions options;

  [[nodiscard]] Estimate run(const Arguments& files) const {
    check_options(options);
    return estimate(io::summarize_tables(files, reading, options.data), options);
  }
};

struct Grouping {
  std::optional<std::string> by;

  static constexpr auto fields() {
    return std::tuple{
        field("by", &Grouping::by, "The column that tells several series apart; each gets a row of one CSV table")};
  }
};

Command make_estimate() {
  const auto settings = std::make_shared<Settings>();
  const auto grouping = std::make_shared<Grouping>();
  const auto run = [settings, grouping](const Arguments& files) {
    if (!grouping->by) return output_of(settings->run(files));
    GroupEstimates groups = io::estimate_groups(files, *grouping->by, settings->reading, settings->options);
    const auto failed = std::ranges::count(groups.estimates, false, &std::optional<Estimate>::has_value);
    if (failed > 0)
      std::fprintf(stderr, "levykit: warning: %td of %zu groups failed; the error column says why\n", failed,
                   groups.table.size());
    return output_of(std::move(groups));
  };
  return {.name = "estimate",
          .description = "Estimate how a series jumps: its Lévy density, jump rates, volatility and drift",
          .argument = "FILE...",
          .examples = {"levykit estimate prices.csv", "levykit estimate claims.csv --kind events --json claims.json",
                       "levykit estimate rates.zip --value CHF --report chf.html",
                       "levykit estimate trades.csv --by symbol > symbols.csv",
                       "levykit estimate january.summary february.summary"},
          .options = options_of(settings->reading, *grouping, settings->options),
          .run = run};
}

Command make_jumps() {
  const auto settings = std::make_shared<Settings>();
  const auto run = [settings](const Arguments& files) {
    settings->options.method = Method::projection;
    const auto found = std::make_shared<const Estimate>(settings->run(files));
    for (const Warning& warning : found->warnings)
      std::fprintf(stderr, "levykit: warning: %s\n", io::printable(warning.message).c_str());
    const auto table = [found] { return io::to_csv(to_value(found->jumps), to_value(Jump{})); };
    return Output{.text = table,
                  .json = [found] { return to_value(found->jumps); },
                  .stream = [table](io::OutputFile& file) { file.write(table()); }};
  };
  return {.name = "jumps",
          .description = "List the jumps found in a series, as CSV",
          .argument = "FILE...",
          .examples = {"levykit jumps prices.csv > jumps.csv", "levykit jumps prices.csv --threshold 6"},
          .options = options_of(settings->reading, settings->options.data),
          .run = run};
}

const bool added = add_command(make_estimate) && add_command(make_jumps);

}  // namespace
}  // namespace levykit::cli
