#pragma once

#include <atomic>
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
  std::string target_;  ///< The path, with links followed.
  std::string temporary_;
  std::atomic<const char*>* listing_ = nullptr;
  std::FILE* file_ = nullptr;
};

void write_file(const std::string& path, std::string_view bytes);

/// Removes what every uncommitted `OutputFile` has written. Safe in the handler of a signal that ends the program.
void remove_unfinished_files() noexcept;

}  // namespace levykit::io
