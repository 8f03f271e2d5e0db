#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "levykit/core/fields.hpp"
#include "levykit/core/value.hpp"

namespace levykit {

/// A type that writes and reads its own `Value`, in place of listing fields.
template <class T>
concept SelfConverting = requires(const T& object, const Value& value) {
  { object.to_value() } -> std::same_as<Value>;
  { T::from_value(value) } -> std::same_as<T>;
};

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept FixedNumbers = std::same_as<T, std::array<double, std::tuple_size<T>::value>>;

template <Choice T>
std::vector<std::string> names_of() {
  const auto names = choices(T{});
  return {names.begin(), names.end()};
}

/// Whether hidden fields are written too.
enum class Detail { shown, whole };

template <class T>
[[nodiscard]] Value to_value(const T& object, Detail detail = Detail::shown) {
  if constexpr (std::same_as<T, Value>) {
    return object;
  } else if constexpr (SelfConverting<T>) {
    return object.to_value();
  } else if constexpr (Described<T>) {
    Value::Object members;
    for_each_field<T>([&](const auto& field) {
      if (field.help || detail == Detail::whole)
        members.emplace_back(field.name, to_value(object.*field.member, detail));
    });
    return {std::move(members)};
  } else if constexpr (Choice<T>) {
    return {std::string(name_of(object))};
  } else if constexpr (is_a<T, std::optional>) {
    return object ? to_value(*object, detail) : Value{};
  } else if constexpr (is_a<T, std::map>) {
    Value::Object members;
    for (const auto& [key, item] : object) members.emplace_back(key, to_value(item, detail));
    return {std::move(members)};
  } else if constexpr (FixedNumbers<T>) {
    return {Value::Numbers(object.begin(), object.end())};
  } else if constexpr (is_a<T, std::vector> && !std::same_as<T, Value::Numbers>) {
    Value::List items;
    items.reserve(object.size());
    for (const auto& item : object) items.push_back(to_value(item, detail));
    return {std::move(items)};
  } else if constexpr (std::integral<T> && !std::same_as<T, bool>) {
    return {static_cast<std::int64_t>(object)};
  } else {
    return {object};
  }
}

/// The inverse of `to_value` with `Detail::whole`. A missing or mistyped member is an InputError that names it.
template <class T>
void assign(T& object, const Value& value, const std::string& place) {
  if constexpr (std::same_as<T, Value>) {
    object = value;
  } else if constexpr (SelfConverting<T>) {
    object = T::from_value(value);
  } else if constexpr (Described<T>) {
    for_each_field<T>([&](const auto& field) {
      assign(object.*field.member, value.at(field.name, place), place + "." + field.name);
    });
  } else if constexpr (Choice<T>) {
    object = static_cast<T>(value.as_choice(place, names_of<T>()));
  } else if constexpr (is_a<T, std::optional>) {
    object.reset();
    if (!value.is_null()) assign(object.emplace(), value, place);
  } else if constexpr (is_a<T, std::map>) {
    object.clear();
    for (const auto& [key, item] : value.as_object(place)) assign(object[key], item, place + "." + key);
  } else if constexpr (FixedNumbers<T>) {
    std::ranges::copy(value.as_numbers(place, object.size()), object.begin());
  } else if constexpr (std::same_as<T, Value::Numbers>) {
    object = value.as_numbers(place);
  } else if constexpr (is_a<T, std::vector>) {
    object.clear();
    for (const Value& item : value.as_list()) assign(object.emplace_back(), item, place);
  } else if constexpr (std::same_as<T, bool>) {
    object = value.as_flag(place);
  } else if constexpr (std::integral<T>) {
    constexpr auto most = std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX);
    object = static_cast<T>(value.as_integer(place, std::numeric_limits<T>::min(), most));
  } else if constexpr (std::same_as<T, double>) {
    object = value.as_number(place);
  } else {
    object = value.as_text(place);
  }
}

template <class T>
[[nodiscard]] T from_value(const Value& value, const std::string& place) {
  T object;
  assign(object, value, place);
  return object;
}

}  // namespace levykit
