#pragma once

#include <stdexcept>

namespace levykit {

/// Data, a file or an option that cannot be used. The message names the place and the remedy.
/// It writes an option as its flag in backticks, `--kind levels`, which Python turns into the keyword.
class InputError : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// Thrown out of a job whose `Monitor` asked it to stop.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace levykit
