#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>

namespace levykit {

/// One member of an options or result struct. A struct lists these in `static constexpr auto fields()`, and that list
/// drives flags, JSON, Python keywords and attributes, docstrings, stubs and pickling.
template <class Owner, class Member>
struct Field {
  using Type = Member;
  const char* name;
  Member Owner::* member;
  const char* help;  ///< Null for state that is pickled but not shown.
};

template <class Owner, class Member>
constexpr Field<Owner, Member> field(const char* name, Member Owner::* member, const char* help) {
  return {name, member, help};
}

template <class Owner, class Member>
constexpr Field<Owner, Member> hidden_field(const char* name, Member Owner::* member) {
  return {name, member, nullptr};
}

template <class T>
concept Described = requires { T::fields(); };

template <Described T, class Visitor>
constexpr void for_each_field(Visitor&& visit) {
  std::apply([&](const auto&... fields) { (visit(fields), ...); }, T::fields());
}

/// An enum with a function `choices(Enum)` beside it that returns its names, in order.
template <class T>
concept Choice = std::is_enum_v<T> && requires { choices(T{}); };

template <Choice T>
constexpr const char* name_of(T choice) {
  return choices(choice)[static_cast<std::size_t>(choice)];
}

}  // namespace levykit
