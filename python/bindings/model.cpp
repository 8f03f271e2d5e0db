#include "model.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include "core/require.hpp"
#include "levykit/io/model_file.hpp"
#include "levykit/model/law.hpp"
#include "numerics/parallel.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

using namespace nb::literals;

std::string path_of(nb::handle path) {
  return nb::cast<std::string>(nb::module_::import_("os").attr("fsdecode")(path));
}

template <class Process>
Process process_of(nb::handle object, Process (*load)(const std::string&)) {
  if (nb::isinstance<Model>(object)) return nb::cast<Model>(object);
  if (nb::isinstance<nb::str>(object) || nb::hasattr(object, "__fspath__")) return load(path_of(object));
  if (nb::isinstance<VectorModel>(object) || nb::isinstance<nb::dict>(object)) {
    const Value saved = from_python(object);
    return Process::from_value(saved.find("model") != nullptr ? *saved.find("model") : saved);
  }
  require(nb::hasattr(object, "model"),
          "a model is a Model, a family written like \"nig:alpha=60,beta=-5,delta=2\" or a path, not a {}",
          nb::inst_name(object).c_str());
  return process_of(object.attr("model"), load);
}

/// Applies `function` to a number or to each element of an array, as a NumPy ufunc does.
template <class Function>
nb::object elementwise(nb::handle argument, const Function& function) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  const nb::object given = numpy.attr("asarray")(argument, "float64");
  const auto inputs = nb::cast<Doubles>(given.attr("ravel")());
  using Result = decltype(function(0.0));
  const nb::object results =
      numpy.attr("empty")(inputs.size(), std::same_as<Result, double> ? "float64" : "complex128");
  auto* outputs = static_cast<Result*>(nb::cast<nb::ndarray<>>(results).data());
  run_job(nb::dict(), [&] {
    numerics::parallel_chunks(inputs.size(), 256, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) outputs[i] = function(inputs.data()[i]);
    });
  });
  return results.attr("reshape")(given.attr("shape"))[nb::tuple()];
}

template <class Owner, class Function>
void def_elementwise(nb::class_<Owner>& type, const std::string& name, const std::string& argument, Function function,
                     const char* help) {
  const std::string signature = "def " + name + "(self, " + argument + ": numpy.typing.ArrayLike) -> typing.Any";
  type.def(
      name.c_str(),
      [function](const Owner& self, nb::handle x) {
        return elementwise(x, [&](double one) { return std::invoke(function, self, one); });
      },
      nb::arg(argument.c_str()), nb::sig(signature.c_str()), help);
}

template <class Process>
void def_saving(nb::class_<Process>& type, Process (*convert)(nb::handle)) {
  type.def_static("load", convert, "source"_a, "Reads a saved model, the JSON that estimate or fit wrote, or a dict.")
      .def(
          "save", [](const Process& self, nb::handle path) { io::save_model(self, path_of(path)); }, "path"_a,
          "Writes JSON that reads back exactly.")
      .def(
          "to_dict", [](const Process& self) { return json_dict(self.to_value()); },
          nb::sig("def to_dict(self) -> dict[str, typing.Any]"), "What `save` writes.")
      .def(
          "__eq__",
          [](const Process& self, const Process& other) {
            return io::to_json(self.to_value()) == io::to_json(other.to_value());
          },
          nb::is_operator())
      .def("__hash__", [](const Process& self) { return std::hash<std::string>()(io::to_json(self.to_value())); })
      .def("__getstate__", [](const Process& self) { return to_python(self.to_value()); })
      .def("__setstate__",
           [](Process& self, nb::handle state) { new (&self) Process(Process::from_value(from_python(state))); });
}

Model named_model(const std::string& family, const nb::kwargs& parameters) {
  if (parameters.empty()) return Model::parse(family);
  return Model::from_value({Value::Object{{"family", {family}}, {"parameters", from_python(parameters)}}});
}

Model model_of_density(const nb::callable& density, double low, double high, double sigma,
                       std::optional<double> drift) {
  // The density is sampled at sizes so extreme that an ordinary formula may overflow there.
  const nb::module_ numpy = nb::module_::import_("numpy");
  const nb::object quiet = numpy.attr("errstate")("all"_a = "ignore")(density);
  const auto at = [&](double x) {
    try {
      return nb::cast<double>(nb::float_(quiet(numpy.attr("float64")(x))));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_OverflowError)) throw;
      return Model::unbounded;
    }
  };
  return Model::from_density(at, low, high, sigma, drift);
}

void bind_law(nb::module_& module) {
  nb::class_<Law> law(module, "Law", "The law of an increment, from `Model.law`. Its methods take numbers or arrays.");
  def_elementwise(law, "density", "x", &Law::density, "The density of the part that has one.");
  def_elementwise(law, "cdf", "x", &Law::cdf, "P(X <= x).");
  def_elementwise(law, "survival", "x", &Law::survival, "P(X > x).");
  def_elementwise(law, "quantile", "probability", &Law::quantile, "The least x with P(X <= x) >= probability.");
  def_elementwise(
      law, "excess_above", "x", [](const Law& self, double x) { return self.expected_excess(Side::up, x); },
      "E max(X - x, 0).");
  def_elementwise(
      law, "excess_below", "x", [](const Law& self, double x) { return self.expected_excess(Side::down, x); },
      "E max(x - X, 0).");
  law.def_prop_ro("error", &Law::error, "An estimate of the largest absolute error of `cdf`.");
}

void bind_model(nb::module_& module) {
  nb::class_<Model> model(module, "Model", R"(A real Levy process: diffusion, drift and jumps.

`Model("nig", alpha=60, beta=-5, delta=2)` or `Model("nig:alpha=60,beta=-5,delta=2")`. `Model.families()` lists the
parameters; every family also takes `sigma`, and `drift`, the mean at time 1. `a + b` is the sum of independent
processes.)");
  model
      .def(
          "__init__",
          [](Model* self, const std::string& family, const nb::kwargs& parameters) {
            new (self) Model(named_model(family, parameters));
          },
          "family"_a, "parameters"_a)
      .def_static(
          "families",
          [] {
            nb::dict names;
            for (const Family& family : families()) names[family.name.c_str()] = family.parameters;
            names["listed"] = std::vector<std::string>{"sizes", "rates"};
            return names;
          },
          nb::sig("def families() -> dict[str, list[str]]"), "Each family's parameters, besides sigma and drift.")
      .def_static("from_density", model_of_density, "density"_a, "low"_a = -Model::unbounded,
                  "high"_a = Model::unbounded, "sigma"_a = 0.0, "drift"_a = nb::none(),
                  "Jumps between `low` and `high` with this Levy density, a function of one size. It is sampled now.")
      .def_prop_ro("family", &Model::family)
      .def_prop_ro(
          "parameters", [](const Model& self) { return to_python(self.to_value().at("parameters", "the model")); },
          nb::sig("def parameters(self) -> dict[str, typing.Any]"), "`Model(family, **parameters)` is this model.")
      .def_prop_ro("terms", &Model::terms, "The terms of a sum.")
      .def_prop_ro("sigma", &Model::sigma)
      .def_prop_ro("drift", &Model::drift)
      .def_prop_ro("mean", &Model::mean, "At time 1; infinite or NaN if there is none.")
      .def_prop_ro("variance", &Model::variance, "At time 1.")
      .def("cumulant", &Model::cumulant, "order"_a, "At time 1.")
      .def(
          "moment",
          [](const Model& self, double power, double low, double high, const std::string& side) {
            const std::size_t chosen = Value{side}.as_choice("side", {"down", "up", "both"});
            return chosen == 2 ? self.moment(power, low, high)
                               : self.moment(static_cast<Side>(chosen), power, low, high);
          },
          "power"_a, "low"_a = 0.0, "high"_a = Model::unbounded, "side"_a = "both",
          "The integral of |x|^power against the Levy measure over low < |x| <= high; `side` is down, up or both.")
      .def(
          "law", [](const Model& self, double time) { return run_job(nb::dict(), [&] { return Law(self, time); }); },
          "time"_a = 1.0, "The law of the increment over this time.")
      .def("scaled", &Model::scaled, "factor"_a, "speed"_a = 1.0,
           "`factor` times this process, with its clock running `speed` times as fast.")
      .def("__add__", &Model::operator+, nb::is_operator())
      .def("__repr__", [](const Model& self) { return "Model(\"" + self.description() + "\")"; });
  def_elementwise(model, "density", "x", &Model::density, "The Levy density, per unit of time.");
  def_elementwise(
      model, "tail_mass", "x",
      [](const Model& self, double x) { return self.tail_mass(std::signbit(x) ? Side::down : Side::up, std::abs(x)); },
      "Jumps per unit of time above x, or below x if x < 0.");
  def_elementwise(model, "exponent", "u", &Model::exponent, "log E exp(iuZ) at time 1.");
  def_saving(model, model_of);
}

void bind_vector_model(nb::module_& module) {
  using Matrix = VectorModel::Matrix;
  const auto array = [](const Matrix& rows) { return nb::module_::import_("numpy").attr("array")(rows); };
  nb::class_<VectorModel> model(module, "VectorModel", R"(The process A X + W in several dimensions.

X has independent real `components`, A is `loadings` (a row per dimension; by default the identity), and W is a
Brownian motion with `covariance` at time 1.)");
  model
      .def(
          "__init__",
          [](VectorModel* self, const nb::iterable& components, nb::handle loadings, nb::handle covariance) {
            std::vector<Model> models;
            for (const nb::handle component : components) models.push_back(model_of(component));
            new (self) VectorModel(std::move(models), from_value<Matrix>(from_python(loadings), "loadings"),
                                   from_value<Matrix>(from_python(covariance), "covariance"));
          },
          "components"_a, "loadings"_a = nb::none(), "covariance"_a = nb::none())
      .def_prop_ro("dimension", &VectorModel::dimension)
      .def_prop_ro("components", [](const VectorModel& self) { return self.components(); })
      .def_prop_ro("loadings", [array](const VectorModel& self) { return array(self.loadings()); })
      .def_prop_ro("covariance", [array](const VectorModel& self) { return array(self.covariance()); })
      .def_prop_ro(
          "mean", [](const VectorModel& self) { return array_of(self.mean()); }, nb::rv_policy::move, "At time 1.")
      .def(
          "along",
          [](const VectorModel& self, nb::handle weights) {
            return self.along(from_python(weights).as_numbers("weights"));
          },
          "weights"_a, "The real process that these weights make of the coordinates.")
      .def("__repr__", [](nb::handle self) {
        return nb::str("VectorModel({0.components}, loadings={0.loadings!r}, covariance={0.covariance!r})")
            .format(self);
      });
  def_saving(model, vector_model_of);
}

void bind(nb::module_& module) {
  bind_law(module);
  bind_model(module);
  bind_vector_model(module);
}

const bool added = add_bindings(bind);

}  // namespace

Model model_of(nb::handle object) { return process_of(object, io::load_model); }
VectorModel vector_model_of(nb::handle object) { return process_of(object, io::load_vector_model); }

}  // namespace levykit::python
