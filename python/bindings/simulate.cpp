#include "levykit/report/simulate.hpp"

#include "model.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

/// An array that shares the buffer.
nb::object shared_array(const Buffer& buffer, const std::vector<std::size_t>& shape) {
  if (buffer.size() == 0) return nb::module_::import_("numpy").attr("empty")(0);
  const nb::capsule owner(new Buffer(buffer), [](void* held) noexcept { delete static_cast<Buffer*>(held); });
  return nb::cast(Array(buffer.data(), shape.size(), shape.data(), owner));
}

/// By path, time and dimension, without the first and last of those axes where there is only one.
nb::object path_array(const Simulation& simulation, const Buffer& buffer) {
  const std::size_t paths = simulation.paths;
  const std::size_t dimension = simulation.model.dimension();
  std::vector<std::size_t> shape{buffer.size() / paths / dimension};
  if (paths > 1) shape.insert(shape.begin(), paths);
  if (dimension > 1) shape.push_back(dimension);
  return shared_array(buffer, shape);
}

void bind(nb::module_& module) {
  auto result = bind_result<Simulation>(module);
  const auto def_array = [&](const std::string& name, const auto& get, const char* help) {
    const std::string signature = "def " + name + "(self) -> numpy.typing.NDArray[numpy.float64]";
    result.def_prop_ro(name.c_str(), get, nb::sig(signature.c_str()), help);
  };
  def_array(
      "increments", [](const Simulation& self) { return path_array(self, self.increments); },
      "n steps; with several paths or dimensions, the axes are path, time and dimension");
  def_array(
      "levels", [](const Simulation& self) { return path_array(self, self.levels()); },
      "n + 1 values of the start plus the process, computed when asked for");
  def_array(
      "prices", [](const Simulation& self) { return path_array(self, self.prices()); },
      "n + 1 values of the start times the exponential of the process, computed when asked for");
  def_array(
      "times",
      [](const Simulation& self) {
        return nb::module_::import_("numpy").attr("arange")(self.n + 1) * nb::float_(self.step);
      },
      "The n + 1 times of the levels and prices");
  for_each_field<Simulation>([&]<class Member>(const Field<Simulation, Member>& field) {
    if constexpr (std::same_as<Member, Buffer>)
      if (const auto member = field.member; member != &Simulation::increments)
        def_array(
            field.name,
            [member](const Simulation& self) { return shared_array(self.*member, {(self.*member).size()}); },
            field.help);
  });
  result.def_prop_ro(
      "model",
      [](const Simulation& self) {
        return self.model.is_real() ? nb::cast(Model(self.model.components().front()))
                                    : nb::cast(VectorModel(self.model));
      },
      nb::sig("def model(self) -> Model | VectorModel"), "The process");

  list_keywords<SimulationOptions>(module, "simulate");
  module.def("simulate", [](nb::handle model, const nb::dict& keywords) {
    const VectorModel process = vector_model_of(model);
    SimulationOptions options;
    return run_job(keywords, [&] { return simulate(process, options); }, options);
  });
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
