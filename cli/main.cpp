#include <fmt/format.h>
#include <unistd.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstring>
#include <filesystem>

#include "command.hpp"
#include "core/require.hpp"
#include "help.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/core/version.hpp"
#include "levykit/io/json.hpp"
#include "terminal.hpp"

namespace levykit::cli {
namespace {

constexpr int failure_status = 1;
constexpr int bad_input_status = 2;

std::vector<Command>& commands() {
  static std::vector<Command> all;
  return all;
}

struct OutputOptions {
  std::optional<std::string> json;
  std::optional<std::string> report;
  bool quiet = false;

  static constexpr auto fields() {
    return std::tuple{
        field("json", &OutputOptions::json, "Write the whole result as JSON; - is standard output, alone"),
        field("report", &OutputOptions::report, "Write a report: one HTML page that works offline"),
        field("quiet", &OutputOptions::quiet, "Print no summary and no progress bar")};
  }
};

void print(std::string_view text) { io::write_file("-", highlighted(text)); }

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h"; }

/// Takes the command's name off the front of `words`. Null if help or the version was all that was asked for.
const Command* choose_command(Arguments& words) {
  if (!words.empty() && words[0] == "--version") return print(fmt::format("levykit {}\n", version())), nullptr;
  if (!words.empty() && words[0] == "help") words.erase(words.begin()), words.emplace_back("--help");
  for (std::string group;;) {
    if (words.empty() || asks_for_help(words[0])) return print(overview(commands(), group)), nullptr;
    const std::string prefix = group.empty() ? "" : group + " ";
    const std::string word = words[0];
    words.erase(words.begin());
    std::vector<std::string> choices;
    for (const Command& command : commands()) {
      if (command.name == prefix + word) return &command;
      if (command.name.starts_with(prefix))
        choices.push_back(command.name.substr(prefix.size(), command.name.find(' ', prefix.size()) - prefix.size()));
    }
    std::error_code ignored;
    std::string advice = suggestion(word, choices);
    if (advice.empty())
      advice = group.empty() && std::filesystem::is_regular_file(word, ignored) ? "; try levykit estimate " + word
                                                                                : "; see levykit " + prefix + "--help";
    require(std::ranges::count(choices, word) > 0, "there is no command {}{}{}", prefix, word, advice);
    group = prefix + word;
  }
}

void add_flag(CLI::App& app, const Option& option) {
  using enum Option::Type;
  const std::string name = flag_of(option.name);
  if (option.type == Option::Type::flag) {
    app.add_flag_function(is_negatable(option) ? name + ",!--no-" + name.substr(2) : name,
                          [&option](std::int64_t count) { option.set({count > 0}); });
    return;
  }
  const bool several = option.type == range || option.type == numbers || option.type == texts;
  CLI::Option* added = app.add_option(
      name,
      [&option, several](const CLI::results_t& words) {
        option.set(several ? to_value(words) : Value{words.back()});
        return true;
      },
      "");
  added->take_all();
  if (several) added->delimiter(',');
  if (option.type == range) added->expected(2);
}

/// Sets the options, and returns the words that are left.
Arguments parse(const Command& command, const std::vector<Option>& options, const Arguments& words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::string> flags{"--help"};
  for (const Option& option : options) {
    add_flag(app, option);
    flags.push_back(flag_of(option.name));
  }
  Arguments arguments;
  app.add_option("input", arguments);
  try {
    app.parse(Arguments(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    const std::string_view message = error.what();
    require(!message.ends_with("missing"), "{} needs a value", message.substr(0, message.find(':')));
    refuse("{}; see levykit {} --help", message, command.name);
  }
  for (const std::string& word : app.remaining()) {
    const std::string flag = word.substr(0, word.find('='));
    const std::string advice = suggestion(flag, flags);
    require(word == "--", "{} has no option {}{}", command.name, flag,
            advice.empty() ? "; see levykit " + command.name + " --help" : advice);
  }
  const std::string& wanted = command.argument;
  require(!arguments.empty() || wanted.empty() || wanted.starts_with('['), "{} needs a {}, as in: {}", command.name,
          wanted.substr(0, wanted.find('.')), command.examples.empty() ? "" : command.examples[0]);
  const std::size_t most = wanted.empty() ? 0 : wanted.find("...") == std::string::npos ? 1 : arguments.size();
  if (arguments.size() > most)
    refuse("{} does not expect {}; write a list with commas and no spaces", command.name, arguments[most]);
  return arguments;
}

/// A slip such as `--json a.csv b.csv` must not cost the user a file of data.
void protect_data(const Arguments& words, const Arguments& inputs) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string flag = words[i].substr(0, words[i].find('='));
    if (flag != "--json" && flag != "--report" && flag != "--output" && !flag.starts_with("--save")) continue;
    const std::filesystem::path path = flag != words[i] ? words[i].substr(flag.size() + 1) : words.at(i + 1);
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) continue;
    for (const std::string& input : inputs)
      require(!std::filesystem::equivalent(path, input, ignored),
              "`{}` would overwrite the input {}; name another file", flag, input);
    constexpr std::array data{".csv", ".tsv", ".txt", ".dat", ".gz", ".zip", ".npy", ".parquet", ".xlsx"};
    require(flag == "--output" || std::ranges::count(data, path.extension().string()) == 0,
            "`{}` would overwrite {}, which looks like data; name another file", flag, path.string());
  }
}

std::string shell_line(const Arguments& words) {
  std::string line = "levykit";
  for (const std::string& word : words) {
    const auto is_plain = [](unsigned char c) {
      return std::isalnum(c) != 0 || std::strchr("_-+=.,/:%@", c) != nullptr;
    };
    std::string quoted;
    for (const char byte : word) quoted += byte == '\'' ? "'\\''" : std::string(1, byte);
    line += !word.empty() && std::ranges::all_of(word, is_plain) ? " " + word : " '" + quoted + "'";
  }
  return line;
}

void run(const Arguments& all_words) {
  Arguments words = all_words;
  const Command* command = choose_command(words);
  if (command == nullptr) return;
  OutputOptions outputs;
  Monitor monitor;
  std::vector<Option> options = options_of(outputs, monitor);
  if (std::ranges::any_of(words, asks_for_help)) return print(help_of(*command, options));
  options.insert(options.end(), command->options.begin(), command->options.end());
  const Arguments arguments = parse(*command, options, words);
  protect_data(words, arguments);
  require(!outputs.json || outputs.json != outputs.report, "`--json` and `--report` name the same place");

  // Opened first, so that a path that cannot be written is refused before the work.
  std::optional<io::OutputFile> json;
  std::optional<io::OutputFile> report;
  if (outputs.json) json.emplace(*outputs.json);
  if (outputs.report) report.emplace(*outputs.report);

  ProgressBar bar;
  if (!outputs.quiet) monitor.progress = [&](std::string_view stage, double fraction) { bar.show(stage, fraction); };
  const MonitorScope scope(monitor);
  const Output output = command->run(arguments);
  const std::string json_text = json ? io::to_json(output.json()) : "";
  std::string html;
  if (report) {
    Page page = output.page ? output.page() : plain_page(command->description, output.text());
    page.command = shell_line(all_words);
    html = to_html(page);
  }
  ProgressBar::clear();
  if (report) report->write(html), report->commit();
  if (json) json->write(json_text), json->commit();
  if (outputs.json == "-" || outputs.report == "-") return;
  if (output.stream) {
    if (isatty(STDOUT_FILENO) != 0) monitor.progress = nullptr;
    io::OutputFile standard_output("-");
    output.stream(standard_output);
    standard_output.commit();
  } else if (!outputs.quiet) {
    print(output.text());
  }
}

}  // namespace

bool add_command(Command (*make)()) {
  commands().push_back(make());
  return true;
}

}  // namespace levykit::cli

int main(int count, char** words) {
  using namespace levykit::cli;
  handle_signals();
  try {
    run({words + 1, words + count});
    return 0;
  } catch (const levykit::InputError& error) {
    print_error(error.what());
    return bad_input_status;
  } catch (const std::bad_alloc&) {
    print_error("out of memory; ask for less, or give it more");
  } catch (const std::exception& error) {
    print_error(std::string("failed unexpectedly: ") + error.what());
  }
  return failure_status;
}
