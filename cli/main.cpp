#include <CLI/CLI.hpp>
#include <cstdio>
#include <list>

#include "command.hpp"
#include "levykit/core/error.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/core/version.hpp"
#include "levykit/io/json.hpp"
#include "levykit/io/output_file.hpp"

namespace levykit::cli {
namespace {

constexpr int bad_input_status = 2;

std::list<Command>& commands() {
  static std::list<Command> all;
  return all;
}

struct OutputOptions {
  std::optional<std::string> json;

  static constexpr auto fields() {
    return std::tuple{field("json", &OutputOptions::json, "Write the whole result to this file; - is standard output")};
  }
};

void add_flag(CLI::App& app, const Option& option) {
  using enum Option::Type;
  const std::string name = flag_of(option.name);
  if (option.type == Option::Type::flag) {
    app.add_flag_function(name, [option](std::int64_t count) { option.set({count > 0}); }, option.help);
    return;
  }
  const bool several = option.type == range || option.type == numbers || option.type == texts;
  const auto set = [option, several](const CLI::results_t& words) {
    option.set(several ? to_value(words) : Value{words.back()});
    return true;
  };
  CLI::Option* added =
      app.add_option(name, set, option.help)->default_str(option.initial.is_null() ? "" : option.initial.brief());
  if (several) added->delimiter(',')->take_all();
  if (option.type == range) added->expected(2);
}

int run(int count, char** words) {
  CLI::App app("How a series jumps.", "levykit");
  app.set_version_flag("--version", std::string("levykit ") + version());
  app.require_subcommand(1);
  Arguments arguments;
  OutputOptions outputs;
  Monitor monitor;
  const Command* chosen = nullptr;
  for (const Command& command : commands()) {
    CLI::App* parent = &app;
    const std::size_t space = command.name.find(' ');
    if (space != std::string::npos) {
      const std::string group = command.name.substr(0, space);
      const auto found = app.get_subcommands([&](CLI::App* known) { return known->get_name() == group; });
      parent = found.empty() ? app.add_subcommand(group)->require_subcommand(1) : found.front();
    }
    CLI::App* sub = parent->add_subcommand(command.name.substr(space + 1), command.description);
    if (!command.argument.empty())
      sub->add_option("input", arguments, command.argument)
          ->required(!command.argument.starts_with('['))
          ->expected(1, command.argument.find("...") != std::string::npos ? -1 : 1);
    for (const Option& option : command.options) add_flag(*sub, option);
    for (const Option& option : options_of(outputs, monitor)) add_flag(*sub, option);
    sub->callback([&] { chosen = &command; });
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input_status;
  }
  const MonitorScope scope(monitor);
  const Output output = chosen->run(arguments);
  if (outputs.json) io::write_file(*outputs.json, io::to_json(output.json()));
  if (outputs.json == "-") return 0;
  io::OutputFile standard_output("-");
  output.stream ? output.stream(standard_output) : standard_output.write(output.text());
  standard_output.commit();
  return 0;
}

}  // namespace

bool add_command(Command (*make)()) {
  commands().push_back(make());
  return true;
}

}  // namespace levykit::cli

int main(int count, char** words) {
  try {
    return levykit::cli::run(count, words);
  } catch (const levykit::InputError& error) {
    std::fprintf(stderr, "levykit: %s\n", error.what());
    return levykit::cli::bad_input_status;
  }
}
