#pragma once

#include "levykit/io/json.hpp"
#include "levykit/report/page.hpp"
#include "module.hpp"

namespace levykit::python {

[[nodiscard]] std::string class_name(const std::type_info& type);
/// A read-only array over numbers that `owner` holds.
[[nodiscard]] nb::object array_view(std::span<const double> numbers, nb::handle owner);
[[nodiscard]] nb::object table_of(const nb::list& rows, nb::handle row_type);
[[nodiscard]] nb::object json_dict(const Value& value);
/// `Name(field=value, ...)`.
[[nodiscard]] nb::object fields_repr(nb::handle self);

/// Gives a result's class `plot`, `report` and a notebook view, all made from its page.
void bind_page(nb::handle type, Page (*page_of)(nb::handle self));

template <Described T>
nb::class_<T> bind_result(nb::module_& module);

/// Binds the structs that a member holds, and returns the member's Python annotation.
template <class T>
std::string bind_member_type(nb::module_& module) {
  if constexpr (Described<T>) {
    bind_result<T>(module);
    return class_name(typeid(T));
  } else if constexpr (is_a<T, std::optional>) {
    return bind_member_type<typename T::value_type>(module) + " | None";
  } else if constexpr (std::same_as<T, Value::Numbers> || FixedNumbers<T>) {
    return "numpy.typing.NDArray[numpy.float64]";
  } else if constexpr (is_a<T, std::vector>) {
    return (Described<typename T::value_type> ? "Table[" : "list[") + bind_member_type<typename T::value_type>(module) +
           "]";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::same_as<T, bool> ? "bool" : std::integral<T> ? "int" : "float";
  } else if constexpr (Choice<T> || std::same_as<T, std::string>) {
    return "str";
  } else {
    return "typing.Any";
  }
}

template <class T>
nb::object member_to_python(const T& member, nb::handle owner) {
  if constexpr (is_a<T, std::optional>) {
    return member ? member_to_python(*member, owner) : nb::none();
  } else if constexpr (std::same_as<T, Value::Numbers> || FixedNumbers<T>) {
    return array_view(member, owner);
  } else if constexpr (is_a<T, std::vector>) {
    nb::list items;
    for (const auto& item : member) items.append(member_to_python(item, owner));
    if constexpr (Described<typename T::value_type>) return table_of(items, nb::type<typename T::value_type>());
    return items;
  } else {
    if constexpr (Described<T> || SelfConverting<T>)
      if (nb::type<T>().is_valid()) return nb::cast(&member, nb::rv_policy::reference_internal, owner);
    return to_python(to_value(member));
  }
}

/// The class of a result struct, bound on first use: an attribute per field, `to_dict`, `repr` and pickling.
template <Described T>
nb::class_<T> bind_result(nb::module_& module) {
  if (nb::type<T>().is_valid()) return nb::borrow<nb::class_<T>>(nb::type<T>());
  nb::class_<T> result(module, class_name(typeid(T)).c_str());
  nb::list names;
  for_each_field<T>([&]<class Owner, class Member>(const Field<Owner, Member>& field) {
    if (field.help == nullptr) return;
    names.append(field.name);
    const std::string signature = "def " + std::string(field.name) + "(self) -> " + bind_member_type<Member>(module);
    result.def_prop_ro(
        field.name,
        [member = field.member](nb::pointer_and_handle<T> self) { return member_to_python(self.p->*member, self.h); },
        nb::sig(signature.c_str()), field.help);
  });
  result.attr("_fields") = nb::tuple(names);
  result.def(
      "to_dict", [](const T& self) { return json_dict(to_value(self)); },
      nb::sig("def to_dict(self) -> dict[str, typing.Any]"), "What `--json` writes.");
  result.def("__repr__", [](nb::pointer_and_handle<T> self) {
    if constexpr (requires { text(*self.p); }) {
      return to_python({text(*self.p)});
    } else {
      return fields_repr(self.h);
    }
  });
  if constexpr (requires(const T& self) { page(self); })
    bind_page(result, [](nb::handle self) { return page(nb::cast<const T&>(self)); });
  result.def("__getstate__", [](const T& self) { return to_python(to_value(self, Detail::whole)); });
  result.def("__setstate__",
             [](T& self, nb::handle state) { new (&self) T(from_value<T>(from_python(state), "the pickle")); });
  return result;
}

}  // namespace levykit::python
