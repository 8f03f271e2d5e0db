#include "io/reading/byte_stream.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <clocale>
#include <cstring>
#include <vector>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t buffer_size = 1 << 16;

/// zlib passes a file that is not gzip through unchanged.
class PlainOrGzip final : public ByteStream {
 public:
  explicit PlainOrGzip(const std::string& path) : name_(name_of_file(path)) {
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) refuse("cannot open {}: {}", name_, std::strerror(errno));
    file_.reset(gzdopen(descriptor, "rb"));
    if (!file_) throw std::bad_alloc();
    gzbuffer(file_.get(), buffer_size / 2);
    struct stat status{};
    fstat(descriptor, &status);
    require(!S_ISDIR(status.st_mode), "{} is a folder; name the files in it", name_);
    if (!S_ISREG(status.st_mode)) return;
    size_ = static_cast<double>(status.st_size);
    std::array<char, 4> magic{};
    is_zip_ = path != "-" && pread(descriptor, magic.data(), 4, 0) == 4 && std::memcmp(magic.data(), "PK\3\4", 4) == 0;
  }

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = gzfread(buffer.data(), 1, buffer.size(), file_.get());
    int code = Z_OK;
    const std::string_view reason = gzerror(file_.get(), &code);
    if (code == Z_OK) return size;
    const std::string_view cause = reason.substr(reason.find(' ') + 1);
    require(code != Z_ERRNO, "cannot read {}: {}", name_, cause);
    refuse("{} is damaged ({}); fetch or pack it again", name_, cause);
  }
  [[nodiscard]] double fraction() const override { return size_ > 0 ? gzoffset(file_.get()) / size_ : 0; }
  [[nodiscard]] std::string packing() const override { return gzdirect(file_.get()) != 0 ? "" : "gzip"; }
  [[nodiscard]] bool is_zip() const { return is_zip_; }

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose};
  double size_ = 0;
  bool is_zip_ = false;
};

/// libarchive spells names in the thread's locale, and the default one has no letters beyond ASCII.
class Utf8Locale {
 public:
  Utf8Locale() : locale_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), outer_(uselocale(locale_)) {}
  ~Utf8Locale() {
    uselocale(outer_);
    if (locale_ != nullptr) freelocale(locale_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t locale_;
  locale_t outer_;
};

class ZipMember final : public ByteStream {
 public:
  explicit ZipMember(const std::string& path) : name_(name_of_file(path)) {
    const Utf8Locale locale;
    start(path);
    std::vector<std::string> members;
    while (const auto member = next_member()) members.push_back(*member);
    member_ = the_table_among(members);
    start(path);
    for (auto member = next_member(); member && *member != member_;) member = next_member();
  }

  std::size_t read(std::span<char> buffer) override {
    std::size_t filled = 0;
    while (filled < buffer.size()) {
      const la_ssize_t size = archive_read_data(archive_.get(), buffer.data() + filled, buffer.size() - filled);
      if (size < 0) fail();
      if (size == 0) break;
      filled += size;
    }
    done_ += static_cast<double>(filled);
    return filled;
  }
  [[nodiscard]] double fraction() const override { return size_ > 0 ? done_ / size_ : 0; }
  [[nodiscard]] std::string packing() const override { return "zip member " + printable(member_, 60); }

 private:
  void start(const std::string& path) {
    archive_.reset(archive_read_new());
    archive_read_support_format_zip_seekable(archive_.get());
    if (archive_read_open_filename(archive_.get(), path.c_str(), buffer_size) != ARCHIVE_OK) fail();
  }

  std::optional<std::string> next_member() {
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) fail();
    size_ = static_cast<double>(archive_entry_size(entry));
    // libarchive gives no name if the locale cannot spell it.
    const char* name = archive_entry_pathname(entry);
    return name != nullptr ? name : "(unnamed)";
  }

  [[nodiscard]] std::string the_table_among(std::vector<std::string> members) const {
    require(std::ranges::none_of(members, [](auto& name) { return is_one_of(name, {"xl/workbook.xml", "mimetype"}); }),
            "{} is a spreadsheet workbook; save the sheet as CSV, or in Python pass pandas.read_excel(path)", name_);
    std::erase_if(members, [](const std::string& name) {
      return name.ends_with('/') || name.starts_with("__MACOSX/") || name[name.rfind('/') + 1] == '.';
    });
    const auto is_csv = [](const std::string& name) { return lower_case(name).ends_with(".csv"); };
    if (std::ranges::count_if(members, is_csv) == 1) return *std::ranges::find_if(members, is_csv);
    require(members.size() == 1, "{} holds {} files ({}); unpack it and name the ones to read", name_, members.size(),
            printable(fmt::format("{}", fmt::join(members, ", ")), 200));
    return members.front();
  }

  [[noreturn]] void fail() const {
    const char* reason = archive_error_string(archive_.get());
    refuse("{} is damaged or cannot be unpacked ({}); fetch or pack it again", name_,
           printable(trimmed(reason != nullptr ? reason : "no reason given")));
  }

  std::string name_;
  std::string member_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{nullptr, archive_read_free};
  double size_ = 0;
  double done_ = 0;
};

class Recoded final : public ByteStream {
 public:
  Recoded(std::unique_ptr<ByteStream> bytes, std::string name, const std::string& encoding)
      : bytes_(std::move(bytes)), name_(std::move(name)), encoding_(encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    require(reinterpret_cast<std::intptr_t>(converter) != -1, "`--encoding` is {}, which `iconv -l` does not list",
            quote(encoding));
    converter_.reset(converter);
  }

  std::size_t read(std::span<char> buffer) override {
    while (ready_.size() < buffer.size() && !ended_) convert_more();
    const std::size_t size = ready_.copy(buffer.data(), buffer.size());
    ready_.erase(0, size);
    return size;
  }
  [[nodiscard]] double fraction() const override { return bytes_->fraction(); }
  [[nodiscard]] std::string packing() const override { return bytes_->packing(); }

 private:
  void convert_more() {
    std::size_t raw_left = raw_.size();
    raw_.resize(raw_left + buffer_size);
    raw_left += bytes_->read(std::span(raw_).last(buffer_size));
    ended_ = raw_left < raw_.size();
    std::size_t room = 4 * raw_left;
    ready_.resize(ready_.size() + room);
    char* from = raw_.data();
    char* to = ready_.data() + ready_.size() - room;
    const bool failed = iconv(converter_.get(), &from, &raw_left, &to, &room) == static_cast<std::size_t>(-1);
    require(!failed || (errno == EINVAL && !ended_), "{} is not in the encoding {}; correct `--encoding`", name_,
            encoding_);
    ready_.resize(ready_.size() - room);
    raw_ = std::string(from, raw_left);
  }

  std::unique_ptr<ByteStream> bytes_;
  std::string name_;
  std::string encoding_;
  std::unique_ptr<void, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string raw_;
  std::string ready_;
  bool ended_ = false;
};

}  // namespace

std::string name_of_file(const std::string& path) { return path == "-" ? "standard input" : printable(path); }

std::unique_ptr<ByteStream> open_bytes(const std::string& path, const std::optional<std::string>& encoding) {
  auto file = std::make_unique<PlainOrGzip>(path);
  std::unique_ptr<ByteStream> bytes;
  if (file->is_zip()) {
    bytes = std::make_unique<ZipMember>(path);
  } else {
    bytes = std::move(file);
  }
  if (!encoding) return bytes;
  return std::make_unique<Recoded>(std::move(bytes), name_of_file(path), *encoding);
}

}  // namespace levykit::io
