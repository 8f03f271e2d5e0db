#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace levykit {

/// A tree of plain data: the form in which options and results pass to and from JSON, flags and Python.
struct Value {
  struct Member;
  using Numbers = std::vector<double>;
  using List = std::vector<Value>;
  using Object = std::vector<Member>;

  std::variant<std::monostate, bool, std::int64_t, double, std::string, Numbers, List, Object> data;

  template <class T>
  [[nodiscard]] const T* get_if() const {
    return std::get_if<T>(&data);
  }
  [[nodiscard]] bool is_null() const { return data.index() == 0; }

  /// The member of an object, or null if this is no object or has no such member.
  [[nodiscard]] const Value* find(std::string_view key) const;

  // Each of these throws an InputError that names `place` if the value is of another kind.
  // Text that spells a number is one, and a single item is a list of one.
  [[nodiscard]] const Value& at(std::string_view key, std::string_view place) const;
  [[nodiscard]] bool as_flag(std::string_view place) const;
  [[nodiscard]] std::int64_t as_integer(std::string_view place, std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double as_number(std::string_view place) const;
  [[nodiscard]] std::string as_text(std::string_view place) const;
  [[nodiscard]] std::size_t as_choice(std::string_view place, const std::vector<std::string>& names) const;
  [[nodiscard]] Numbers as_numbers(std::string_view place) const;
  [[nodiscard]] Numbers as_numbers(std::string_view place, std::size_t count) const;
  [[nodiscard]] List as_list() const;
  [[nodiscard]] const Object& as_object(std::string_view place) const;

  /// A short form for messages and help.
  [[nodiscard]] std::string brief() const;
};

struct Value::Member {
  Member(std::string name, Value member) : key(std::move(name)), value(std::move(member)) {}

  std::string key;
  Value value;
};

}  // namespace levykit
