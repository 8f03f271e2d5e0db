#include "levykit/report/fit.hpp"

#include "data.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

void bind(nb::module_& module) {
  bind_result<Fit>(module);
  list_keywords<FitOptions, io::ReadOptions>(module, "fit");
  module.def(
      "fit",
      [](nb::handle values, nb::handle times, const nb::dict& keywords) {
        Data data(values, times);
        FitOptions options;
        return run_job(
            keywords, [&] { return fit(data.observations(options.series), options); }, options, data.options);
      },
      nb::arg("values").none(), nb::arg("times").none(), nb::arg("keywords"));
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
