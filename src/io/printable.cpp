#include "levykit/io/printable.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace levykit::io {
namespace {

/// The bytes of the printable character that `text` starts with, or 0.
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return 0;
  if (!std::ranges::all_of(text.substr(1, size - 1), [](char byte) { return (byte & 0xC0) == 0x80; })) return 0;
  const bool c1_control = lead == 0xC2 && static_cast<unsigned char>(text[1]) < 0xA0;
  return c1_control ? 0 : size;
}

}  // namespace

std::string printable(std::string_view text, std::size_t longest) {
  std::string shown;
  while (!text.empty()) {
    if (shown.size() >= longest) return shown + "...";
    const std::size_t size = character_size(text);
    shown +=
        size > 0 ? std::string(text.substr(0, size)) : fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

}  // namespace levykit::io
