#include <nanobind/stl/optional.h>

#include "levykit/projection/confidence_ball.hpp"
#include "levykit/report/exact_risk.hpp"
#include "levykit/report/study.hpp"
#include "levykit/study/studies.hpp"
#include "model.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

using namespace nb::literals;

Study run_study(nb::handle name, nb::handle process, const nb::dict& keywords) {
  const auto jobs = study_jobs();
  std::vector<std::string> names;
  for (const StudyJob& job : jobs) names.push_back(job.name);
  const StudyJob& job = jobs[from_python(name).as_choice("the study's name", names)];
  const auto model = process.is_none() ? std::nullopt : std::optional(model_of(process));
  const Monitor monitor = apply_keywords(keywords, job.options);
  const MonitorScope scope(monitor);
  const nb::gil_scoped_release release;
  return job.run(model);
}

void bind(nb::module_& module) {
  bind_result<Study>(module);
  for (const StudyJob& job : study_jobs()) list_keywords(module, ("study_" + job.name).c_str(), job.options);
  module.def("study", run_study, "name"_a, "model"_a.none(), "keywords"_a);

  bind_result<ExactRisk>(module);
  list_keywords<ExactRiskOptions>(module, "exact_risk");
  module.def("exact_risk", [](nb::handle process, const nb::dict& keywords) {
    const Model model = model_of(process);
    ExactRiskOptions options;
    return run_job(keywords, [&] { return exact_risk(model, options); }, options);
  });

  bind_result<ConfidenceBall>(module);
  module.def("confidence_ball", confidence_ball, "projection"_a, "delta"_a = 0.05,
             "The confidence ball around `estimate.projection`, at any level.");
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
