#include "module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "core/require.hpp"
#include "levykit/core/version.hpp"

namespace levykit::python {
namespace {

std::vector<void (*)(nb::module_&)>& parts() {
  static std::vector<void (*)(nb::module_&)> all;
  return all;
}

std::string annotation_of(const Option& option) {
  constexpr std::array annotations{"bool",
                                   "int",
                                   "float",
                                   "str | int",
                                   "",
                                   "tuple[float, float]",
                                   "numpy.typing.ArrayLike",
                                   "str | int | Sequence[str | int]",
                                   "Any"};
  const std::string type = option.type == Option::Type::choice
                               ? fmt::format("Literal['{}']", fmt::join(option.choices, "', '"))
                               : annotations.at(static_cast<std::size_t>(option.type));
  return option.initial.is_null() ? type + " | None" : type;
}

/// `from` is a word of Python's own.
std::string keyword_of(const std::string& name) { return name == "from" ? "from_" : name; }

/// Rewrites each `--max-cells` as max_cells and each `--kind levels` as kind="levels".
std::string with_keywords(std::string message) {
  for (std::size_t at = 0; (at = message.find("`--", at)) != std::string::npos;) {
    const std::size_t end = message.find('`', at + 1);
    if (end == std::string::npos) break;
    const std::string flag = message.substr(at + 3, end - at - 3);
    const std::size_t space = flag.find(' ');
    std::string keyword = flag.substr(0, space);
    std::ranges::replace(keyword, '-', '_');
    keyword = keyword_of(keyword);
    if (space != std::string::npos) keyword += "=\"" + flag.substr(space + 1) + "\"";
    message.replace(at, end + 1 - at, keyword);
  }
  return message;
}

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_Format(static_cast<PyObject*>(input_error), "%s", with_keywords(error.what()).c_str());
  } catch (const Interrupted&) {
    if (PyErr_Occurred() == nullptr) PyErr_SetNone(PyExc_KeyboardInterrupt);
  }
}

struct ToPython {
  nb::object operator()(std::monostate /*null*/) const { return nb::none(); }
  nb::object operator()(const std::string& text) const {
    return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
  }
  nb::object operator()(const Value::Numbers& numbers) const {
    return numbers.empty() ? nb::list() : nb::cast(array_of(numbers));
  }
  nb::object operator()(const Value::List& items) const {
    nb::list list;
    for (const Value& item : items) list.append(to_python(item));
    return list;
  }
  nb::object operator()(const Value::Object& members) const {
    nb::dict dict;
    for (const auto& [key, member] : members) dict[(*this)(key)] = to_python(member);
    return dict;
  }
  template <class Scalar>
  nb::object operator()(Scalar scalar) const {
    return nb::cast(scalar);
  }
};

}  // namespace

bool add_bindings(void (*bind)(nb::module_&)) {
  parts().push_back(bind);
  return true;
}

Array array_of(std::vector<double> numbers) {
  auto* held = new std::vector<double>(std::move(numbers));
  const nb::capsule owner(held, [](void* vector) noexcept { delete static_cast<std::vector<double>*>(vector); });
  return {held->data(), {held->size()}, owner};
}

nb::object to_python(const Value& value) { return std::visit(ToPython{}, value.data); }

Value from_python(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<nb::bool_>(object)) return {nb::cast<bool>(object)};
  if (std::int64_t integer = 0; nb::try_cast(object, integer, false)) return {integer};
  if (nb::isinstance<nb::float_>(object) || nb::isinstance<nb::int_>(object)) return {nb::cast<double>(object)};
  if (nb::isinstance<nb::str>(object)) return {nb::cast<std::string>(object)};
  if (nb::isinstance<nb::dict>(object)) {
    Value::Object members;
    for (const auto [key, member] : nb::borrow<nb::dict>(object))
      members.emplace_back(nb::str(key).c_str(), from_python(member));
    return {std::move(members)};
  }
  if (Doubles array; nb::try_cast(object, array, false))
    return {Value::Numbers(array.data(), array.data() + array.size())};
  if (nb::hasattr(object, "tolist")) return from_python(object.attr("tolist")());
  if (nb::hasattr(object, "to_dict")) return from_python(object.attr("to_dict")());
  if (!nb::isinstance<nb::iterable>(object)) return {std::string(nb::str(object).c_str())};
  Value::List items;
  for (const nb::handle item : object) items.push_back(from_python(item));
  return {std::move(items)};
}

void list_keywords(nb::module_& module, const char* job, std::span<const Option> options) {
  nb::list keywords;
  for (const Option& option : options)
    keywords.append(nb::make_tuple(keyword_of(option.name), annotation_of(option),
                                   option.initial.is_null() ? "" : option.initial.brief(), with_keywords(option.help)));
  module.attr("keywords")[job] = keywords;
}

Monitor apply_keywords(const nb::dict& keywords, std::vector<Option> options) {
  Monitor monitor;
  options.push_back(options_of(monitor).front());
  for (Option& option : options)
    if (option.name == "from") option.name = keyword_of(option.name);
  for (const auto [name, object] : keywords) set_option(options, nb::str(name).c_str(), from_python(object));
  // Taking the GIL may wait for another Python thread, so signals are looked at only now and then.
  using Clock = std::chrono::steady_clock;
  monitor.should_stop = [looked = Clock::now()]() mutable {
    if (Clock::now() - looked < std::chrono::milliseconds(50)) return false;
    looked = Clock::now();
    const nb::gil_scoped_acquire acquire;
    return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0;
  };
  return monitor;
}

}  // namespace levykit::python

NB_MODULE(_core, module) {
  namespace nb = nanobind;
  nb::set_leak_warnings(false);
  const nb::object input_error = nb::steal(PyErr_NewExceptionWithDoc(
      "levykit._core.InputError", "Data, a file or an option that cannot be used.", PyExc_ValueError, nullptr));
  module.attr("InputError") = input_error;
  nb::register_exception_translator(levykit::python::translate, input_error.ptr());
  module.attr("version") = levykit::version();
  module.attr("keywords") = nb::dict();
  for (const auto bind : levykit::python::parts()) bind(module);
}
