#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace levykit::io {

[[nodiscard]] constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
[[nodiscard]] constexpr bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
[[nodiscard]] constexpr bool is_ascii(char byte) { return (byte & 0x80) == 0; }
[[nodiscard]] constexpr bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text[0]); }

[[nodiscard]] constexpr bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

/// Removes `prefix` if `text` starts with it.
constexpr bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// Removes `suffix` if `text` ends with it.
constexpr bool take_last(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Without spaces at either end, no-break spaces included.
[[nodiscard]] constexpr std::string_view trimmed(std::string_view text) {
  while (take(text, " ") || take(text, "\t") || take(text, "\u00A0") || take(text, "\u202F")) continue;
  while (take_last(text, " ") || take_last(text, "\t") || take_last(text, "\u00A0") || take_last(text, "\u202F"))
    continue;
  return text;
}

[[nodiscard]] std::string lower_case(std::string_view text);

/// A column's name without case, punctuation or a bracketed unit: "Adj. Close (USD)" is "adjclose".
[[nodiscard]] std::string simple_name(std::string_view name);

/// Whether a column's name speaks of a date or a time: "Date", "open_time", "TradeDate".
[[nodiscard]] bool names_a_time(std::string_view name);

/// Whether a cell is empty or one of the usual marks for a missing value.
[[nodiscard]] bool is_missing(std::string_view cell);

/// A cell as messages show it: in quotes, short and printable.
[[nodiscard]] std::string quote(std::string_view cell);

}  // namespace levykit::io
