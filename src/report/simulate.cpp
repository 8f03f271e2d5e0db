#include "levykit/report/simulate.hpp"

#include <fmt/core.h>

#include "report/text_layout.hpp"

namespace levykit {

std::string text(const Simulation& simulation) {
  using report::figure;
  using report::labelled;
  const VectorModel& model = simulation.model;
  const std::string process = model.dimension() == 1 ? model.along(std::array{1.0}).description()
                                                     : fmt::format("{} dimensions, from {} components",
                                                                   model.dimension(), model.components().size());
  const std::string paths = simulation.paths == 1 ? "one path" : fmt::format("{} paths", simulation.paths);
  const std::string duration = figure(simulation.n * simulation.step);
  const std::string drawn =
      simulation.kind == Kind::events
          ? fmt::format("the jumps larger than {} in {} of {} time units", simulation.above, paths, duration)
          : fmt::format("{} of {} steps, over {} time units", paths, simulation.n, duration);
  const std::string method = simulation.error == 0 ? simulation.method
                                                   : fmt::format("{}, with probabilities right to about {:.1g}",
                                                                 simulation.method, simulation.error);
  return labelled("Model", process) + labelled("Simulated", drawn) + labelled("Method", method) +
         labelled("Seed", std::to_string(simulation.seed));
}

}  // namespace levykit
