#include "levykit/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "core/require.hpp"

namespace levykit::io {
namespace {

std::array<std::atomic<const char*>, 16> unfinished;

std::atomic<const char*>* list_unfinished(const char* path) {
  for (auto& slot : unfinished)
    if (const char* free = nullptr; slot.compare_exchange_strong(free, path)) return &slot;
  return nullptr;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_ == "-") {
    file_ = stdout;
    return;
  }
  struct stat old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  // A device or a pipe must be written in place: a rename would replace it.
  if (exists && !S_ISREG(old.st_mode)) {
    file_ = std::fopen(path_.c_str(), "w");
    if (file_ == nullptr) fail();
    return;
  }
  if (exists && access(path_.c_str(), W_OK) != 0) fail();
  std::error_code unresolved;
  target_ = std::filesystem::canonical(path_, unresolved);
  if (unresolved) target_ = path_;
  static std::atomic<int> serial = 0;
  temporary_ = fmt::format("{}.{}-{}.part", target_, getpid(), serial++);
  // A file that was private stays so.
  const int descriptor =
      open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? old.st_mode & 0777 : 0666);
  if (descriptor >= 0) file_ = fdopen(descriptor, "w");
  if (file_ == nullptr) fail();
  listing_ = list_unfinished(temporary_.c_str());
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (listing_ != nullptr) *listing_ = nullptr;
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if ((file_ == stdout ? std::fflush(file_) : std::fclose(std::exchange(file_, nullptr))) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void OutputFile::fail() const {
  refuse("cannot write {}: {}", path_ == "-" ? "to standard output" : path_, std::strerror(errno));
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

void remove_unfinished_files() noexcept {
  for (const auto& slot : unfinished)
    if (const char* path = slot) unlink(path);
}

}  // namespace levykit::io
