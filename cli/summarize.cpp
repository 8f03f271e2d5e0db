#include "command.hpp"
#include "core/require.hpp"
#include "levykit/io/summaries.hpp"
#include "levykit/io/summary_file.hpp"
#include "levykit/report/estimate.hpp"

namespace levykit::cli {
namespace {

struct Settings {
  io::ReadOptions reading;
  SummaryOptions summary;
  std::optional<std::string> output;

  static constexpr auto fields() {
    return std::tuple{field("output", &Settings::output, "The summary file to write"),
                      field("reading", &Settings::reading, ""), field("summary", &Settings::summary, "")};
  }
};

Output run(const Settings& settings, const Arguments& files) {
  require(settings.output.value_or("-") != "-", "`--output` must name the file to write, such as january.summary");
  const auto summary = std::make_shared<const Summary>(io::summarize_tables(files, settings.reading, settings.summary));
  io::write_file(*settings.output, io::summary_bytes(*summary));
  return {.text = [summary] { return text(*summary); },
          .json = [summary] { return to_value(*summary, Detail::whole); }};
}

Command make() {
  const auto settings = std::make_shared<Settings>();
  return {.name = "summarize",
          .description = "Save the small summary of a piece of a series, or merge summaries; estimate takes any number",
          .argument = "FILE...",
          .examples = {"levykit summarize january.csv.gz --output january.summary",
                       "levykit summarize *.summary --output year.summary"},
          .options = options_of(*settings),
          .run = [settings](const Arguments& files) { return run(*settings, files); }};
}

const bool added = add_command(make);

}  // namespace
}  // namespace levykit::cli
