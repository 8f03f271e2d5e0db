#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace levykit::io {

/// A file that appears whole, at `commit`, or not at all. The path "-" is standard output.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_;
  std::string temporary_;
  std::FILE* file_ = nullptr;
};

void write_file(const std::string& path, std::string_view bytes);

}  // namespace levykit::io
