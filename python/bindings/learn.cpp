#include "data.hpp"
#include "levykit/io/learn_table.hpp"
#include "levykit/report/pac.hpp"
#include "model.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

using namespace nb::literals;

Predictor learn_from(nb::handle table, nb::handle known_model, const nb::dict& keywords) {
  Data data(table, nb::none());
  std::optional<VectorModel> model;
  if (!known_model.is_none()) model = vector_model_of(known_model);
  io::FeatureOptions features;
  LearnOptions options;
  const auto job = [&] {
    return learn(io::learn_data(io::read_target_and_features(data.tables(), features, data.options)), options, model);
  };
  return run_job(keywords, job, options, features, data.options);
}

void bind(nb::module_& module) {
  bind_result<Predictor>(module);
  list_keywords<LearnOptions, io::FeatureOptions, io::ReadOptions>(module, "learn");
  module.def("learn", learn_from, "table"_a.none(), "model"_a.none(), "keywords"_a);
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
