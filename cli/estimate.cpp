#include "levykit/report/estimate.hpp"

#include "command.hpp"
#include "levykit/io/csv.hpp"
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

Command make_estimate() {
  const auto settings = std::make_shared<Settings>();
  return {.name = "estimate",
          .description = "Estimate how a series jumps: its Lévy density, jump rates, volatility and drift",
          .argument = "FILE...",
          .examples = {"levykit estimate prices.csv", "levykit estimate claims.csv --kind events --json claims.json",
                       "levykit estimate rates.zip --value CHF --report chf.html"},
          .options = options_of(settings->reading, settings->options),
          .run = [settings](const Arguments& files) { return output_of(settings->run(files)); }};
}

Command make_jumps() {
  const auto settings = std::make_shared<Settings>();
  const auto run = [settings](const Arguments& files) {
    settings->options.method = Method::projection;
    const auto found = std::make_shared<const Estimate>(settings->run(files));
    for (const Warning& warning : found->warnings)
      std::fprintf(stderr, "levykit: warning: %s\n", warning.message.c_str());
    return Output{.text = [found] { return io::to_csv(to_value(found->jumps), to_value(Jump{})); },
                  .json = [found] { return to_value(found->jumps); }};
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
