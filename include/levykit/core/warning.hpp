#pragma once

#include <string>

#include "levykit/core/fields.hpp"

namespace levykit {

/// Something that the reader of a result should know.
struct Warning {
  std::string code;
  std::string message;

  static constexpr auto fields() {
    return std::tuple{field("code", &Warning::code, "A fixed word that programs can test"),
                      field("message", &Warning::message, "What was seen, and what to do about it")};
  }
};

}  // namespace levykit
