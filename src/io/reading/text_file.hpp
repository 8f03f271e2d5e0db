#pragma once

#include <deque>
#include <functional>

#include "io/reading/byte_stream.hpp"
#include "io/reading/row_splitter.hpp"

namespace levykit::io {

inline constexpr std::size_t longest_line = 1 << 20;

/// A file as blocks of whole rows. The blocks depend on its bytes alone.
class TextFile {
 public:
  TextFile(std::string path, std::optional<std::string> encoding);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ByteStream& bytes() const { return *bytes_; }

  /// The first bytes, after any byte-order mark: enough lines to learn the layout from, or all of them.
  [[nodiscard]] std::string_view head() const { return pending_; }
  [[nodiscard]] bool head_is_all() const { return ended_; }

  /// Blocks will start `offset` bytes into the head.
  void start_at(std::size_t offset, Separator separator);
  /// Replaces `block` by the next; false at the end.
  bool next(std::string& block);
  [[nodiscard]] bool has_more() const { return !held_.empty() || !pending_.empty() || !ended_; }
  /// Shows `visit` the blocks until it returns false, without using them up.
  void look_ahead(const std::function<bool(std::string_view block)>& visit);

  /// For a file that is not text: the bytes after `start_at`. Returns less than the buffer's size only at the end.
  std::size_t read(std::span<char> buffer);

 private:
  void extend(std::string& text, std::size_t from, std::size_t size);
  bool cut(std::string& block);

  std::string path_;
  std::string name_;
  std::optional<std::string> encoding_;
  std::unique_ptr<ByteStream> bytes_;
  std::string pending_;
  std::deque<std::string> held_;
  std::size_t offset_ = 0;
  Separator separator_;
  bool ended_ = false;
};

/// Refuses what is not a table in text, and says what to do with it.
void require_text(std::string_view head, const std::string& name);

}  // namespace levykit::io
