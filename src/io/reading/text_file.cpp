#include "io/reading/text_file.hpp"

#include <filesystem>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "levykit/core/monitor.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t block_size = 1 << 18;
constexpr std::ptrdiff_t head_lines = 1200;
constexpr std::size_t most_held = std::size_t{1} << 29;

}  // namespace

TextFile::TextFile(std::string path, std::optional<std::string> encoding)
    : path_(std::move(path)),
      name_(name_of_file(path_)),
      encoding_(std::move(encoding)),
      bytes_(open_bytes(path_, encoding_)) {
  const auto lines = [&] { return std::max(std::ranges::count(pending_, '\n'), std::ranges::count(pending_, '\r')); };
  while (!ended_ && pending_.size() < 4 * longest_line && lines() < head_lines)
    extend(pending_, pending_.size(), std::max<std::size_t>(pending_.size(), 1 << 16));
  while (pending_.starts_with("\uFEFF") && offset_++ < 2) pending_.erase(0, 3);
}

void TextFile::extend(std::string& text, std::size_t from, std::size_t size) {
  text.resize(from + size);
  const std::size_t filled = ended_ ? 0 : bytes_->read(std::span(text).last(size));
  ended_ = filled < size;
  text.resize(from + filled);
}

void TextFile::start_at(std::size_t offset, Separator separator) {
  pending_.erase(0, offset);
  offset_ = offset;
  separator_ = separator;
}

bool TextFile::cut(std::string& block) {
  // Writing over the old block spares filling it with zeros first.
  block.resize(std::max(block.size(), pending_.size()));
  pending_.copy(block.data(), pending_.size());
  extend(block, pending_.size(), block_size);
  std::size_t end = 0;
  while ((end = ended_ ? block.size() : whole_rows(block, separator_)) == 0 && !ended_) {
    require(block.size() <= longest_line, "{} has a line longer than {} bytes, or a quote that is never closed: {}",
            name_, longest_line, quote(block));
    extend(block, block.size(), block_size);
  }
  pending_.assign(block, end);
  block.resize(end);
  return end > 0;
}

bool TextFile::next(std::string& block) {
  if (held_.empty()) return cut(block);
  block = std::move(held_.front());
  held_.pop_front();
  return true;
}

void TextFile::look_ahead(const std::function<bool(std::string_view)>& visit) {
  std::string block;
  if (std::error_code ignored; path_ != "-" && std::filesystem::is_regular_file(path_, ignored)) {
    TextFile again(path_, encoding_);
    again.start_at(offset_, separator_);
    while (again.cut(block) && visit(block)) stop_if_asked();
    return;
  }
  while (cut(block) && visit(held_.emplace_back(block))) {
    stop_if_asked();
    require(held_.size() * block_size < most_held,
            "the first 512 MB of {} do not settle how its dates or numbers are written; give `--time-format` with a "
            "pattern, or `--decimal`",
            name_);
  }
}

std::size_t TextFile::read(std::span<char> buffer) {
  const std::size_t ready = pending_.copy(buffer.data(), buffer.size());
  pending_.erase(0, ready);
  return ready + (ready < buffer.size() && !ended_ ? bytes_->read(buffer.subspan(ready)) : 0);
}

void require_text(std::string_view head, const std::string& name) {
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  require(first != std::string_view::npos, "{} is empty", name);
  require(!head.starts_with("PAR1") && !head.starts_with("ARROW1"),
          "{} is a Parquet or Arrow file; read it in Python, where levykit takes a Parquet path or an Arrow table, or "
          "save it as CSV",
          name);
  require(!head.starts_with("\xD0\xCF\x11\xE0"), "{} is an Excel workbook; save the sheet as CSV", name);
  require(!head.starts_with("PK\3\4"), "{} holds a zip archive, which is read only from its own path", name);
  require(!head.starts_with("\xFF\xFE") && !head.starts_with("\xFE\xFF"),
          "{} is in UTF-16; give `--encoding utf-16`, or save it as UTF-8", name);
  require(std::ranges::count(head.substr(0, 256), '\0') < 2 && !head.starts_with("BZh9"),
          "{} is not UTF-8 text; levykit reads text tables (plain, gzip or zip) and .npy. Unpack other archives "
          "first, or name the `--encoding`",
          name);
  const std::string start = lower_case(head.substr(first, 9));
  require(!start.starts_with("<!doctype") && !start.starts_with("<html") && !start.starts_with("<?xml"),
          "{} is a web page or XML, not a table; save the data as CSV", name);
  require(!start.starts_with('{') && !start.starts_with("[{") && !start.starts_with("[[") && !start.starts_with("[\n"),
          "{} is JSON, not a table; save the data as CSV", name);
}

}  // namespace levykit::io
