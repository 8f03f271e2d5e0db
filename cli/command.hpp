#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "levykit/core/options.hpp"
#include "levykit/io/output_file.hpp"
#include "levykit/report/page.hpp"

namespace levykit::cli {

/// A job's result in each form that the user may ask for. A form is made only if it is asked for.
struct Output {
  std::function<std::string()> text;
  std::function<Value()> json;
  /// If set, this writes standard output in place of `text`, piece by piece: for tables that may be long.
  std::function<void(io::OutputFile&)> stream;
  std::function<Page()> page;  ///< If unset, a report shows `text`.
};

/// The output of any result that has fields and a `text` in the report part.
template <class Result>
Output output_of(Result result) {
  const auto held = std::make_shared<const Result>(std::move(result));
  Output output{.text = [held] { return text(*held); }, .json = [held] { return to_value(*held); }};
  if constexpr (requires { page(*held); }) output.page = [held] { return page(*held); };
  return output;
}

using Arguments = std::vector<std::string>;

struct Command {
  std::string name;  ///< Two words, such as "study risk", make a command within a group.
  std::string description;
  std::string argument;  ///< FILE or MODEL; with "..." after it, several; in brackets, optional; empty for none.
  std::vector<std::string> examples;
  std::vector<Option> options;
  std::function<Output(const Arguments&)> run;
};

/// Adds a command to the program; each command's file calls it to initialize a constant.
bool add_command(Command (*make)());

}  // namespace levykit::cli
