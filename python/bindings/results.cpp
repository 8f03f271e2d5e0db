#include "results.hpp"

#include <boost/core/demangle.hpp>

namespace levykit::python {

std::string class_name(const std::type_info& type) {
  const std::string name = boost::core::demangle(type.name());
  return name.substr(name.rfind(':') + 1);
}

nb::object array_view(std::span<const double> numbers, nb::handle owner) {
  return nb::cast(nb::ndarray<nb::numpy, const double>(numbers.data(), {numbers.size()}, owner));
}

nb::object table_of(const nb::list& rows, nb::handle row_type) {
  return nb::module_::import_("levykit._table").attr("Table")(rows, row_type.attr("_fields"));
}

nb::object json_dict(const Value& value) { return nb::module_::import_("json").attr("loads")(io::to_json(value)); }

nb::object fields_repr(nb::handle self) {
  nb::list members;
  for (const nb::handle name : self.attr("_fields")) members.append(nb::str("{}={!r}").format(name, self.attr(name)));
  return nb::str("{}({})").format(self.type().attr("__name__"), nb::str(", ").attr("join")(members));
}

}  // namespace levykit::python
