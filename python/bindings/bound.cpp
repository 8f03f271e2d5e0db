#include "levykit/report/pac.hpp"
#include "model.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

template <class Result, class Options>
void bind_job(nb::module_& module, const char* name, Result (*job)(const VectorModel&, const Options&)) {
  bind_result<Result>(module);
  list_keywords<Options>(module, name);
  module.def(name, [job](nb::handle process, const nb::dict& keywords) {
    const VectorModel model = vector_model_of(process);
    Options options;
    return run_job(keywords, [&] { return job(model, options); }, options);
  });
}

void bind(nb::module_& module) {
  bind_job(module, "bound", bound);
  bind_job(module, "quantities", quantities);
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
