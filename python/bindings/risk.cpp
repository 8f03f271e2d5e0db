#include "levykit/report/risk.hpp"

#include "data.hpp"
#include "levykit/io/model_file.hpp"
#include "model.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

std::optional<std::string> text_of(nb::handle values) {
  if (!nb::isinstance<nb::str>(values) && !nb::hasattr(values, "__fspath__")) return {};
  return nb::cast<std::string>(nb::module_::import_("os").attr("fsdecode")(values));
}

bool is_model(nb::handle values) {
  if (const auto text = text_of(values)) return io::names_model(*text);
  if (nb::isinstance<nb::dict>(values)) return nb::borrow<nb::dict>(values).contains("format");
  return nb::isinstance<Model>(values) || nb::isinstance<VectorModel>(values) ||
         nb::isinstance<Model>(nb::getattr(values, "model", nb::none()));
}

std::optional<double> own_step(nb::handle model) {
  if (const auto text = text_of(model)) return io::saved_step(*text);
  if (nb::isinstance<nb::dict>(model)) return io::step_of(from_python(model));
  // A whole estimate is slow to convert.
  Value::Object members;
  for (const char* name : {"step", "moves", "closed_hours", "duration"})
    members.emplace_back(name, from_python(nb::getattr(model, name, nb::none())));
  return io::step_of({std::move(members)});
}

Risk risk_of(nb::handle values, nb::handle times, const nb::dict& keywords) {
  RiskOptions options;
  if (!is_model(values)) {
    Data data(values, times);
    return run_job(keywords, [&] { return risk(data.observations(options.series), options); }, options, data.options);
  }
  const Model model = model_of(values);
  options.series.step = own_step(values);
  return run_job(keywords, [&] { return risk(model, options); }, options);
}

void bind(nb::module_& module) {
  bind_result<Risk>(module);
  list_keywords<RiskOptions, io::ReadOptions>(module, "risk");
  module.def("risk", risk_of, nb::arg("values").none(), nb::arg("times").none(), nb::arg("keywords"));
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
