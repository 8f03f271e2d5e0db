#include "levykit/report/study.hpp"
#include "command.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/report/exact_risk.hpp"
#include "levykit/study/studies.hpp"

namespace levykit::cli {
namespace {

Command command_of(const StudyJob& job) {
  const std::string name = "study " + job.name;
  return {.name = name,
          .description = job.description,
          .argument = "[MODEL]",
          .examples = {"levykit " + name, "levykit " + name + " " + job.example},
          .options = job.options,
          .run = [run = job.run](const Arguments& arguments) {
            return output_of(run(arguments.empty() ? std::nullopt : std::optional(io::load_model(arguments.front()))));
          }};
}

template <std::size_t... index>
bool add_studies(std::index_sequence<index...> /*all*/) {
  return (add_command([] { return command_of(study_jobs()[index]); }) && ...);
}

Command exact_risk_command() {
  const auto options = std::make_shared<ExactRiskOptions>();
  return {
      .name = "exact-risk",
      .description = "Give the projection estimate's exact risk in each model, and the best model, for a known process",
      .argument = "MODEL",
      .examples = {"levykit exact-risk gamma:shape=2,scale=1 --window 0.1,3 --duration 500"},
      .options = options_of(*options),
      .run = [options](const Arguments& arguments) {
        return output_of(exact_risk(io::load_model(arguments.front()), *options));
      }};
}

const bool added = add_studies(std::make_index_sequence<study_count>()) && add_command(exact_risk_command);

}  // namespace
}  // namespace levykit::cli
