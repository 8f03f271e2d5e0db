#include "levykit/io/output_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "core/require.hpp"

namespace levykit::io {

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  std::error_code ignored;
  // A device or a pipe must be written in place: a rename would replace it.
  if (path_ != "-" && !std::filesystem::is_other(path_, ignored))
    temporary_ = fmt::format("{}.{}.part", path_, getpid());
  file_ = path_ == "-"         ? stdout
          : temporary_.empty() ? std::fopen(path_.c_str(), "w")
                               : std::fopen(temporary_.c_str(), "wx");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (!temporary_.empty()) std::remove(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if ((file_ == stdout ? std::fflush(file_) : std::fclose(std::exchange(file_, nullptr))) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const { refuse("cannot write {}: {}", path_, std::strerror(errno)); }

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace levykit::io
