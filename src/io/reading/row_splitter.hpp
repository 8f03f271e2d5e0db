#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace levykit::io {

/// What stands between fields.
struct Separator {
  char byte = '\n';        ///< A space for aligned columns; a line feed if there is one column.
  std::size_t spaces = 1;  ///< In aligned columns, the shortest run of spaces that separates.

  [[nodiscard]] bool is_aligned() const { return byte == ' '; }
};

/// Walks through the rows of a text. libcsv reads each row that has a quote; the others need only cutting, at
/// separators that vector code finds.
class RowSplitter {
 public:
  void start(std::string_view text, Separator separator);

  /// Moves to the next row; false at the end.
  bool next() {
    if (position_ >= text_.size()) return false;
    line_ = ++lines_;
    begin_ = position_;
    std::size_t count = 0;
    for (std::size_t from = position_;;) {
      const std::size_t at = marks_[next_mark_++];
      const char byte = at < text_.size() ? text_[at] : '\n';
      if (byte == '"' || separator_.is_aligned()) [[unlikely]]
        return split_slowly();
      if (count == cells_.size()) cells_.emplace_back();
      cells_[count++] = {text_.data() + from, at - from};
      from = at + 1;
      if (byte != '\n' && byte != '\r') continue;
      position_ = after_line_end(at);
      next_mark_ += position_ - from;
      count_ = count;
      return true;
    }
  }

  /// Valid until the next move.
  [[nodiscard]] std::span<const std::string_view> cells() const { return {cells_.data(), count_}; }
  /// The line, from 1, and the byte at which the row starts.
  [[nodiscard]] std::int64_t line() const { return line_; }
  [[nodiscard]] std::size_t offset() const { return begin_; }
  [[nodiscard]] std::int64_t lines_passed() const { return lines_; }
  /// Whether a quote that was never closed has swallowed later rows.
  [[nodiscard]] bool has_open_quote() const { return open_quote_; }

 private:
  [[nodiscard]] std::size_t after_line_end(std::size_t at) const {
    return at + 1 + (at + 1 < text_.size() && text_[at] == '\r' && text_[at + 1] == '\n' ? 1 : 0);
  }
  std::string_view take_line();
  bool split_slowly();
  void split_aligned();
  void split_quoted();

  std::string_view text_;
  Separator separator_;
  std::unique_ptr<std::uint32_t[]> marks_;  ///< Where each separator, line end and quote is, then the text's size.
  std::size_t mark_capacity_ = 0;
  std::size_t next_mark_ = 0;
  std::size_t position_ = 0;
  std::size_t begin_ = 0;
  std::int64_t line_ = 0;
  std::int64_t lines_ = 0;
  std::vector<std::string_view> cells_;
  std::size_t count_ = 0;
  bool open_quote_ = false;

  std::shared_ptr<csv_parser> parser_;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
  bool row_ended_ = false;
};

/// The size of the longest start of `text` that is whole rows.
[[nodiscard]] std::size_t whole_rows(std::string_view text, Separator separator);

}  // namespace levykit::io
