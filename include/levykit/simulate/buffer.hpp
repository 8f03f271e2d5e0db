#pragma once

#include <memory>
#include <span>

#include "levykit/core/value.hpp"

namespace levykit {

/// An array of numbers that its copies share. Unlike a vector's, its memory is first touched by the threads that fill
/// it.
class Buffer {
 public:
  Buffer() = default;
  /// The numbers are not set. More of them than the machine has memory for are refused.
  explicit Buffer(std::size_t size);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] double* data() const { return numbers_.get(); }
  [[nodiscard]] double* begin() const { return data(); }
  [[nodiscard]] double* end() const { return data() + size_; }
  [[nodiscard]] double& operator[](std::size_t i) const { return data()[i]; }
  [[nodiscard]] std::span<double> span() const { return {data(), size_}; }

  [[nodiscard]] Value to_value() const { return {Value::Numbers(begin(), end())}; }
  [[nodiscard]] static Buffer from_value(const Value& value);

 private:
  std::shared_ptr<double> numbers_;
  std::size_t size_ = 0;
};

}  // namespace levykit
