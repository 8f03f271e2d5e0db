#include "results.hpp"

#include <boost/core/demangle.hpp>

#include "levykit/io/output_file.hpp"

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

void bind_page(nb::handle type, Page (*page_of)(nb::handle self)) {
  nb::cpp_function_def(
      [page_of](nb::handle self, nb::handle name, nb::handle axes) {
        return nb::module_::import_("levykit._plot")
            .attr("plot")(to_python(to_value(page_of(self).figures())), name, axes);
      },
      nb::scope(type), nb::name("plot"), nb::is_method(), nb::arg("name") = nb::none(), nb::arg("axes") = nb::none(),
      nb::sig("def plot(self, name: str | None = None, axes: typing.Any = None) -> typing.Any"),
      "Draws the report's figures, or those of one name, and returns the matplotlib figure.");
  nb::cpp_function_def(
      [page_of](nb::handle self, nb::handle path) {
        const nb::object name = nb::module_::import_("os").attr("fsencode")(path);
        io::write_file(nb::borrow<nb::bytes>(name).c_str(), to_html(page_of(self)));
      },
      nb::scope(type), nb::name("report"), nb::is_method(), nb::arg("path"),
      nb::sig("def report(self, path: str | os.PathLike[str]) -> None"), "Writes the page that `--report` writes.");
  nb::cpp_function_def([page_of](nb::handle self) { return to_python({to_html_fragment(page_of(self))}); },
                       nb::scope(type), nb::name("_repr_html_"), nb::is_method(),
                       nb::sig("def _repr_html_(self) -> str"));
}

}  // namespace levykit::python
