#include "help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "levykit/io/table.hpp"
#include "report/text_layout.hpp"

namespace levykit::cli {
namespace {

constexpr std::size_t option_column = 28;
constexpr std::size_t command_column = 24;

std::string entry(const std::string& name, std::string text, std::size_t column) {
  std::erase(text, '`');
  const std::string start = "  " + name;
  if (start.size() + 1 < column) return report::labelled(start, text, column);
  return start + "\n" + report::labelled("", text, column);
}

std::string entry(const Option& option) {
  constexpr std::array placeholders{"", " N", " X", " TEXT", "", " LOW,HIGH", " X,...", " TEXT,...", " TEXT"};
  const bool is_path = option.name == "json" || option.name == "report" || option.name == "output";
  const std::string flag = is_negatable(option) ? "--[no-]" + flag_of(option.name).substr(2) : flag_of(option.name);
  std::string text = option.help;
  std::string initial = option.initial.is_null() ? "" : option.initial.brief();
  std::erase(initial, '"');
  if (!initial.empty() && initial != "false") text += " [" + initial + "]";
  const std::string placeholder = is_path                  ? " PATH"
                                  : option.choices.empty() ? placeholders.at(static_cast<std::size_t>(option.type))
                                                           : fmt::format(" {}", fmt::join(option.choices, "|"));
  return entry(flag + placeholder, text, option_column);
}

std::string section(std::string_view heading, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}:\n{}", heading, body);
}

/// The main job first, then the others as a user meets them.
std::size_t rank_of(const Command& command) {
  constexpr std::array order{"estimate", "jumps", "fit", "risk", "simulate", "bound", "learn"};
  return std::ranges::find(order, command.name) - order.begin();
}

}  // namespace

bool is_negatable(const Option& option) {
  return option.type == Option::Type::flag && option.initial.brief() != "false";
}

std::string overview(const std::vector<Command>& commands, const std::string& group) {
  std::vector<const Command*> listed;
  for (const Command& command : commands)
    if (group.empty() || command.name.starts_with(group + " ")) listed.push_back(&command);
  std::ranges::sort(listed, {}, [](const Command* command) { return std::pair(rank_of(*command), command->name); });
  std::string entries;
  std::string examples;
  for (const Command* command : listed) {
    entries += entry(command->name, command->description, command_column);
    if (!command->examples.empty() && std::ranges::count(examples, '\n') < 4)
      examples += "  " + command->examples[0] + "\n";
  }
  const std::string usage = fmt::format("  levykit {} [options]\n", group.empty() ? "COMMAND ..." : group + " NAME");
  return "levykit says how a series jumps: its Lévy density, jump rates and risk, with intervals.\n" +
         section("Usage", usage) + section("Commands", entries) + section("Examples", examples) +
         "\nEach command has --help. levykit --version prints the version.\n";
}

std::string help_of(const Command& command, const std::vector<Option>& shared) {
  io::ReadOptions read;
  SeriesOptions series;
  const std::array groups{options_of(series), options_of(read)};
  std::array<std::string, 3> entries;
  for (const Option& option : command.options) {
    const auto lists_it = [&](const std::vector<Option>& group) {
      return std::ranges::count(group, option.help, &Option::help) > 0;
    };
    entries.at(std::ranges::find_if(groups, lists_it) - groups.begin()) += entry(option);
  }
  std::string examples;
  for (const std::string& example : command.examples) examples += "  " + example + "\n";
  std::string output;
  for (const Option& option : shared) output += entry(option);
  const std::string argument = command.argument.empty() ? "" : " " + command.argument;
  return command.description + ".\n" +
         section("Usage", fmt::format("  levykit {}{} [options]\n", command.name, argument)) +
         section("Examples", examples) + section("The series", entries[0]) + section("Options", entries[2]) +
         section("Reading files", entries[1]) + section("Output", output);
}

}  // namespace levykit::cli
