#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "levykit/core/error.hpp"
#include "levykit/io/table.hpp"

namespace levykit::io {

/// A file that lasts as long as this does.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes, std::string_view name = "table.csv")
      : path(fmt::format("{}{}-{}", testing::TempDir(), getpid(), name)) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  ~ScratchFile() { std::remove(path.c_str()); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  const std::string path;
};

inline Series read_text(std::string_view bytes, const ReadOptions& options = {}, Kind kind = Kind::prices) {
  return read_series({ScratchFile(bytes).path}, options, {.kind = kind});
}

inline std::string refusal_of(std::string_view bytes, const ReadOptions& options = {}) {
  try {
    return fmt::format("not refused: {} rows", read_text(bytes, options).values.size());
  } catch (const InputError& error) {
    return error.what();
  }
}

/// `row(i)` for each i below `count`, a line each.
template <class Row>
std::string lines_of(int count, const Row& row) {
  std::string text;
  for (int i = 0; i < count; ++i) text += row(i) + "\n";
  return text;
}

}  // namespace levykit::io
