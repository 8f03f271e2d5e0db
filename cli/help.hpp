#pragma once

#include "command.hpp"

namespace levykit::cli {

/// The list of commands whose names start with `group`, or of all of them.
[[nodiscard]] std::string overview(const std::vector<Command>& commands, const std::string& group);

/// `shared` are the options that every command has.
[[nodiscard]] std::string help_of(const Command& command, const std::vector<Option>& shared);

/// Whether a switch can be turned off with --no-NAME.
[[nodiscard]] bool is_negatable(const Option& option);

}  // namespace levykit::cli
