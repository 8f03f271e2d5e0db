#include "io/reading/npy.hpp"

#include <bit>
#include <charconv>
#include <cstring>
#include <map>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "io/reading/layout.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t numbers_per_frame = 1 << 19;

template <class Number>
double decode(const char* bytes) {
  Number number{};
  std::memcpy(&number, bytes, sizeof number);
  return static_cast<double>(number);
}

/// What follows `key` in the header, which is a Python dict (numpy.lib.format).
std::string_view entry(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

std::vector<std::size_t> shape_of(std::string_view text) {
  std::vector<std::size_t> shape;
  while ((take(text, "(") || take(text, ",")) && starts_with_digit(text = trimmed(text))) {
    const char* end = std::from_chars(text.data(), text.data() + text.size(), shape.emplace_back()).ptr;
    text.remove_prefix(end - text.data());
  }
  return shape;
}

}  // namespace

NpyFile::NpyFile(TextFile& file) : file_(file) {
  const std::string_view head = file.head();
  require(head.size() >= 12, "{} is cut short", file.name());
  const std::size_t start = head[6] == 1 ? 10 : 12;
  std::size_t size = 0;
  for (std::size_t at = start; at-- > 8;) size = 256 * size + static_cast<unsigned char>(head[at]);
  require(start + size <= head.size(), "{} is cut short", file.name());
  const std::string_view header = head.substr(start, size);

  const std::map<std::string_view, double (*)(const char*)> decoders{
      {"f8'", decode<double>},        {"f4'", decode<float>},         {"i8'", decode<std::int64_t>},
      {"i4'", decode<std::int32_t>},  {"i2'", decode<std::int16_t>},  {"i1'", decode<std::int8_t>},
      {"u8'", decode<std::uint64_t>}, {"u4'", decode<std::uint32_t>}, {"u2'", decode<std::uint16_t>},
      {"u1'", decode<std::uint8_t>}};
  const std::string_view type = entry(header, "'descr'").substr(0, 5);
  const std::vector<std::size_t> shape = shape_of(entry(header, "'shape'"));
  require(type.size() == 5 && decoders.contains(type.substr(2)) && (shape.size() == 1 || shape.size() == 2),
          "{} is not an array of integers or floats in one or two dimensions; load it in Python and pass its columns",
          file.name());
  decode_ = decoders.at(type.substr(2));
  item_size_ = type[3] - '0';
  swapped_ = (type[1] == '>') != (std::endian::native == std::endian::big);
  rows_left_ = shape[0];
  if (shape.size() == 2) columns_ = shape[1];
  require(rows_left_ > 0 && columns_ > 0, "{} has no rows", file.name());
  require(columns_ <= most_columns && rows_left_ < std::size_t{1} << 40, "{} has more than {} columns or 10^12 rows",
          file.name(), most_columns);
  by_column_ = columns_ > 1 && entry(header, "'fortran_order'").starts_with("True");
  frame_ = {.name = file.name(), .columns = std::vector<FrameColumn>(columns_)};
  file.start_at(start + size, {});
}

bool NpyFile::next() {
  if (rows_left_ == 0) {
    char extra = 0;  // Reading on to the end is also what verifies a checksum.
    require(file_.read({&extra, 1}) == 0, "{} has more bytes than its header says", file_.name());
    return false;
  }
  const std::size_t rows = by_column_ ? rows_left_ : std::min(rows_left_, numbers_per_frame / columns_);
  rows_left_ -= rows;
  // The header's sizes are not trusted with memory: it grows only as bytes arrive.
  for (std::size_t filled = 0, wanted = rows * columns_ * item_size_; filled < wanted;) {
    const std::size_t step = std::min(wanted - filled, 8 * numbers_per_frame);
    bytes_.resize(filled + step);
    require(file_.read(std::span(bytes_).last(step)) == step, "{} is cut short", file_.name());
    filled += step;
  }
  numbers_.resize(rows * columns_);
  for (std::size_t j = 0; j < columns_; ++j) {
    for (std::size_t i = 0; i < rows; ++i) {
      char* item = &bytes_[(by_column_ ? j * rows + i : i * columns_ + j) * item_size_];
      if (swapped_) std::reverse(item, item + item_size_);
      numbers_[j * rows + i] = decode_(item);
    }
    frame_.columns[j].cells = std::span(numbers_).subspan(j * rows, rows);
  }
  return true;
}

}  // namespace levykit::io
