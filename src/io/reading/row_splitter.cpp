#include "io/reading/row_splitter.hpp"

#include <csv.h>

#include <bit>

#include "io/reading/cells.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/reading/row_splitter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace levykit::io::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void find_marks(const std::uint8_t* text, std::uint32_t size, std::uint8_t separator, std::uint32_t* marks) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto lanes = static_cast<std::uint32_t>(hn::Lanes(tag));
  std::uint32_t at = 0;
  for (; at + lanes <= size; at += lanes) {
    const auto bytes = hn::LoadU(tag, text + at);
    const auto line_ends = hn::Or(hn::Eq(bytes, hn::Set(tag, '\n')), hn::Eq(bytes, hn::Set(tag, '\r')));
    const auto others = hn::Or(hn::Eq(bytes, hn::Set(tag, separator)), hn::Eq(bytes, hn::Set(tag, '"')));
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Or(line_ends, others), reinterpret_cast<std::uint8_t*>(&bits));
    for (; bits != 0; bits &= bits - 1) *marks++ = at + std::countr_zero(bits);
  }
  for (; at < size; ++at)
    if (text[at] == '\n' || text[at] == '\r' || text[at] == separator || text[at] == '"') *marks++ = at;
  *marks = size;
}

}  // namespace levykit::io::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace levykit::io {

HWY_EXPORT(find_marks);

namespace {

constexpr std::size_t none = std::string_view::npos;

bool ends_a_field(char byte, Separator separator) { return byte == separator.byte || byte == '\n' || byte == '\r'; }

/// The quote that closes the field opened at `open`, by libcsv's rule.
std::size_t closing_quote(std::string_view text, std::size_t open, Separator separator) {
  for (std::size_t at = text.find('"', open + 1); at != none; at = text.find('"', at + 1)) {
    const std::size_t after = text.find_first_not_of(' ', at + 1);
    if (after == none || ends_a_field(text[after], separator)) return at;
    if (text[at + 1] == '"') ++at;
  }
  return none;
}

}  // namespace

void RowSplitter::start(std::string_view text, Separator separator) {
  text_ = text;
  separator_ = separator;
  next_mark_ = position_ = 0;
  lines_ = 0;
  open_quote_ = false;
  parser_.reset();
  if (mark_capacity_ <= text.size()) {
    mark_capacity_ = 2 * text.size() + 1;
    marks_ = std::make_unique_for_overwrite<std::uint32_t[]>(mark_capacity_);
  }
  HWY_DYNAMIC_DISPATCH(find_marks)(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(),
                                   separator.is_aligned() ? '\n' : separator.byte, marks_.get());
}

std::string_view RowSplitter::take_line() {
  std::size_t end = marks_[next_mark_];
  while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') end = marks_[++next_mark_];
  const std::string_view line = text_.substr(position_, end - position_);
  position_ = after_line_end(end);
  next_mark_ += position_ - end;
  return line;
}

bool RowSplitter::split_slowly() {
  --next_mark_;
  cells_.clear();
  separator_.is_aligned() ? split_aligned() : split_quoted();
  if (cells_.empty()) cells_.emplace_back();
  count_ = cells_.size();
  return true;
}

void RowSplitter::split_aligned() {
  const auto is_space = [](char byte) { return byte == ' ' || byte == '\t'; };
  for (std::string_view rest = trimmed(take_line()); !rest.empty(); rest = trimmed(rest)) {
    if (const std::size_t close = rest[0] == '"' ? rest.find('"', 1) : none; close != none) {
      cells_.push_back(rest.substr(1, close - 1));
      rest.remove_prefix(close + 1);
      continue;
    }
    std::size_t end = 1;
    const auto separates = [&] { return separator_.spaces == 1 || rest[end] == '\t' || is_space(rest[end + 1]); };
    while (end < rest.size() && !(is_space(rest[end]) && separates())) ++end;
    const std::string_view word = rest.substr(0, end);
    const bool is_offset = word.size() == 5 && (word.starts_with("+0") || word.starts_with("-0")) && is_digit(word[2]);
    const bool ends_a_time = !cells_.empty() && cells_.back().find(':') != none &&
                             (is_offset || is_one_of(word, {"AM", "PM", "am", "pm", "UTC", "GMT"}));
    if (ends_a_time) {
      cells_.back() = {cells_.back().begin(), word.end()};
    } else {
      cells_.push_back(word);
    }
    rest.remove_prefix(end);
  }
}

void RowSplitter::split_quoted() {
  if (!parser_) {
    parser_.reset(new csv_parser{}, [](csv_parser* parser) {
      csv_free(parser);
      delete parser;
    });
    csv_init(parser_.get(), 0);
    csv_set_delim(parser_.get(), separator_.byte == '\n' ? '\r' : separator_.byte);
    csv_set_blk_size(parser_.get(), 1 << 14);
  }
  const auto add_cell = [](void* cell, std::size_t size, void* splitter) {
    auto& self = *static_cast<RowSplitter*>(splitter);
    self.unquoted_.append(std::string_view(static_cast<const char*>(cell), size));
    self.ends_.push_back(self.unquoted_.size());
  };
  const auto end_row = [](int /*byte*/, void* splitter) { static_cast<RowSplitter*>(splitter)->row_ended_ = true; };
  unquoted_.clear();
  ends_.clear();
  row_ended_ = false;
  for (;; ++lines_) {
    const std::string_view line = take_line();
    // A further line that looks like a row of its own is no part of a note.
    open_quote_ |= lines_ > line_ && starts_with_digit(line) &&
                   std::ranges::count(line, separator_.byte) >= std::max<std::ptrdiff_t>(std::ssize(ends_), 1);
    for (const std::string_view part : {line, std::string_view("\n")})
      csv_parse(parser_.get(), part.data(), part.size(), add_cell, end_row, this);
    if (row_ended_ || position_ >= text_.size()) break;
  }
  open_quote_ |= !row_ended_;
  std::size_t from = 0;
  for (const std::size_t end : ends_)
    cells_.push_back(std::string_view(unquoted_).substr(from, end - from)), from = end;
}

std::size_t whole_rows(std::string_view text, Separator separator) {
  take_last(text, "\r");  // Its line feed may be yet to come.
  std::size_t end = text.find_last_of("\n\r") + 1;
  if (separator.is_aligned()) return end;
  std::size_t row_start = 0;
  for (std::size_t from = 0, open = 0; (open = text.substr(0, end).find('"', from)) != none;) {
    if (const std::size_t line_end = text.substr(from, open - from).find_last_of("\n\r"); line_end != none)
      row_start = from + line_end + 1;
    const std::size_t before = text.substr(0, open).find_last_not_of(' ');
    const bool opens = before == none || ends_a_field(text[before], separator);
    const std::size_t close = opens ? closing_quote(text.substr(0, end), open, separator) : open;
    if (close == none) return row_start;
    from = close + 1;
  }
  return end;
}

}  // namespace levykit::io
#endif
