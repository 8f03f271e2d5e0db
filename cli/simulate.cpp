#include "levykit/report/simulate.hpp"

#include "command.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/io/simulation_file.hpp"

namespace levykit::cli {
namespace {

struct Settings {
  SimulationOptions simulation;
  std::optional<std::string> output;

  static constexpr auto fields() {
    return std::tuple{
        field("simulation", &Settings::simulation, ""),
        field("output", &Settings::output,
              "Write to this .csv or .npy file and print a summary; without it, CSV goes to standard output")};
  }
};

Output run(const Settings& settings, const std::string& model) {
  const auto simulator = std::make_shared<const Simulator>(io::load_vector_model(model), settings.simulation);
  Output output{.text = [simulator] { return text(simulator->outline()); },
                .json = [simulator] { return to_value(simulator->run()); }};
  if (settings.output.value_or("-") == "-") {
    output.stream = [simulator](io::OutputFile& file) { io::write_csv(*simulator, file); };
  } else {
    io::save_simulation(*simulator, *settings.output);
  }
  return output;
}

Command make() {
  const auto settings = std::make_shared<Settings>();
  return {.name = "simulate",
          .description = "Simulate prices, levels, increments or exact jumps from a model",
          .argument = "MODEL",
          .examples = {"levykit simulate nig:alpha=60,beta=-5,delta=2 --n 2500 --duration 10 --seed 1 > prices.csv",
                       "levykit simulate estimate.json --n 252 --duration 1 --paths 10000 --output paths.npy",
                       "levykit simulate pareto:rate=200,alpha=2,minimum=1 --kind events --duration 10"},
          .options = options_of(*settings),
          .run = [settings](const Arguments& arguments) { return run(*settings, arguments.front()); }};
}

const bool added = add_command(make);

}  // namespace
}  // namespace levykit::cli
