#pragma once

#include "io/reading/text_file.hpp"
#include "levykit/io/table.hpp"

namespace levykit::io {

/// A NumPy array of one or two dimensions, as a run of frames with unnamed columns.
class NpyFile {
 public:
  [[nodiscard]] static bool starts(std::string_view head) { return head.starts_with("\x93NUMPY"); }

  explicit NpyFile(TextFile& file);

  /// Moves `frame` on to the next rows; false at the end.
  bool next();
  [[nodiscard]] const Frame& frame() const { return frame_; }

 private:
  TextFile& file_;
  double (*decode_)(const char*) = nullptr;
  std::size_t item_size_ = 0;
  bool swapped_ = false;
  bool by_column_ = false;
  std::size_t rows_left_ = 0;
  std::size_t columns_ = 1;
  std::string bytes_;
  std::vector<double> numbers_;
  Frame frame_;
};

}  // namespace levykit::io
