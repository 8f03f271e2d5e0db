#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

namespace levykit::io {

/// The bytes of a file, unpacked and in UTF-8. Damage that a checksum or an early end reveals is an InputError.
class ByteStream {
 public:
  virtual ~ByteStream() = default;

  /// Fills `buffer`, and returns less than its size only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
  /// The share of the file read so far; 0 if its size is unknown.
  [[nodiscard]] virtual double fraction() const = 0;
  /// "gzip", the member of a zip archive, or nothing.
  [[nodiscard]] virtual std::string packing() const = 0;
};

/// What messages call the file at `path`.
[[nodiscard]] std::string name_of_file(const std::string& path);

[[nodiscard]] std::unique_ptr<ByteStream> open_bytes(const std::string& path,
                                                     const std::optional<std::string>& encoding);

}  // namespace levykit::io
