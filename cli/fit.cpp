#include "levykit/report/fit.hpp"

#include "command.hpp"
#include "levykit/io/table.hpp"

namespace levykit::cli {
namespace {

Command make() {
  const auto options = std::make_shared<FitOptions>();
  const auto reading = std::make_shared<io::ReadOptions>();
  return {.name = "fit",
          .description = "Fit parametric families, with standard errors, and rank them",
          .argument = "FILE...",
          .examples = {"levykit fit prices.csv", "levykit fit prices.csv --family nig --json nig.json",
                       "levykit fit claims.csv --kind events --family pareto --above 10"},
          .options = options_of(*options, *reading),
          .run = [options, reading](const Arguments& files) {
            return output_of(fit(io::read_series(files, *reading, options->series).view(), *options));
          }};
}

const bool added = add_command(make);

}  // namespace
}  // namespace levykit::cli
