#include "levykit/report/risk.hpp"

#include "command.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/io/table.hpp"

namespace levykit::cli {
namespace {

Risk run(const Arguments& inputs, RiskOptions options, const io::ReadOptions& reading) {
  if (inputs.size() > 1 || !io::names_model(inputs.front()))
    return risk(io::read_series(inputs, reading, options.series).view(), options);
  if (!options.series.step) options.series.step = io::saved_step(inputs.front());
  return risk(io::load_model(inputs.front()), options);
}

Command make() {
  const auto options = std::make_shared<RiskOptions>();
  const auto reading = std::make_shared<io::ReadOptions>();
  return {.name = "risk",
          .description = "Value at risk and expected shortfall, from data or a MODEL, with a backtest",
          .argument = "FILE...",
          .examples = {"levykit risk prices.csv --horizon 1,10 --level 0.975,0.99 --loss 0.05",
                       "levykit risk prices.csv --backtest",
                       "levykit risk claims.csv --kind events --level 0.995 --layer 20,100",
                       "levykit risk nig:alpha=60,beta=-5,delta=2 --step 0.004"},
          .options = options_of(*options, *reading),
          .run = [options, reading](const Arguments& inputs) { return output_of(run(inputs, *options, *reading)); }};
}

const bool added = add_command(make);

}  // namespace
}  // namespace levykit::cli
