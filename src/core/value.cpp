#include "levykit/core/value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "core/require.hpp"

namespace levykit {
namespace {

template <class Number>
std::optional<Number> spelled_number(const Value& value) {
  const auto* text = value.get_if<std::string>();
  if (text == nullptr) return std::nullopt;
  Number number{};
  const char* end = text->data() + text->size();
  const auto parsed = std::from_chars(text->data() + (text->starts_with('+') ? 1 : 0), end, number);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

}  // namespace

const Value* Value::find(std::string_view key) const {
  if (const auto* members = get_if<Object>())
    for (const auto& [name, member] : *members)
      if (name == key) return &member;
  return nullptr;
}

const Value& Value::at(std::string_view key, std::string_view place) const {
  const Value* member = find(key);
  if (member == nullptr) refuse("{} has no \"{}\"", place, key);
  return *member;
}

bool Value::as_flag(std::string_view place) const {
  if (const auto* flag = get_if<bool>()) return *flag;
  refuse("{} is {}; it must be true or false", place, brief());
}

std::int64_t Value::as_integer(std::string_view place, std::int64_t least, std::int64_t most) const {
  auto integer = get_if<std::int64_t>() != nullptr ? *get_if<std::int64_t>() : spelled_number<std::int64_t>(*this);
  if (!integer) {
    const double number = as_number(place);
    if (number == std::floor(number) && std::abs(number) < 0x1p63) integer = static_cast<std::int64_t>(number);
  }
  if (!integer) refuse("{} is {}; it must be a whole number", place, brief());
  if (*integer < least || *integer > most) refuse("{} is {}; it must be from {} to {}", place, brief(), least, most);
  return *integer;
}

double Value::as_number(std::string_view place) const {
  if (const auto* number = get_if<double>()) return *number;
  if (const auto* integer = get_if<std::int64_t>()) return static_cast<double>(*integer);
  if (const auto number = spelled_number<double>(*this)) return *number;
  if (is_null()) return NAN;
  refuse("{} is {}; it must be a number", place, brief());
}

std::string Value::as_text(std::string_view place) const {
  if (const auto* text = get_if<std::string>()) return *text;
  if (const auto* integer = get_if<std::int64_t>()) return std::to_string(*integer);
  refuse("{} is {}; it must be text", place, brief());
}

std::size_t Value::as_choice(std::string_view place, const std::vector<std::string>& names) const {
  const auto* text = get_if<std::string>();
  const auto found = text != nullptr ? std::ranges::find(names, *text) : names.end();
  if (found == names.end()) refuse("{} is {}; it must be one of {}", place, brief(), fmt::join(names, ", "));
  return found - names.begin();
}

Value::Numbers Value::as_numbers(std::string_view place) const {
  if (const auto* numbers = get_if<Numbers>()) return *numbers;
  Numbers numbers;
  for (const Value& item : as_list()) numbers.push_back(item.as_number(place));
  return numbers;
}

Value::Numbers Value::as_numbers(std::string_view place, std::size_t count) const {
  Numbers numbers = as_numbers(place);
  require(numbers.size() == count, "{} needs {} numbers, and has {}", place, count, numbers.size());
  return numbers;
}

Value::List Value::as_list() const {
  if (const auto* items = get_if<List>()) return *items;
  List items;
  if (const auto* numbers = get_if<Numbers>()) {
    for (const double number : *numbers) items.push_back({number});
  } else if (!is_null()) {
    items.push_back(*this);
  }
  return items;
}

const Value::Object& Value::as_object(std::string_view place) const {
  if (const auto* members = get_if<Object>()) return *members;
  refuse("{} is {}; it must be an object", place, brief());
}

std::string Value::brief() const {
  constexpr std::size_t longest = 60;
  if (const auto* flag = get_if<bool>()) return *flag ? "true" : "false";
  if (const auto* integer = get_if<std::int64_t>()) return std::to_string(*integer);
  if (const auto* number = get_if<double>()) return fmt::format("{}", *number);
  if (const auto* text = get_if<std::string>()) return text->size() > longest ? "a long text" : "\"" + *text + "\"";
  if (get_if<Object>() != nullptr) return "an object";
  if (is_null()) return "null";
  std::string items;
  for (const Value& item : as_list()) {
    items += (items.empty() ? "" : ",") + item.brief();
    if (items.size() > longest) return "a long list";
  }
  return items;
}

}  // namespace levykit
