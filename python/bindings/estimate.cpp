#include "levykit/report/estimate.hpp"

#include <nanobind/stl/pair.h>

#include "core/require.hpp"
#include "data.hpp"
#include "levykit/io/summaries.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

/// Sizes as a number or an array of any shape, and results in the same form.
class Sizes {
 public:
  explicit Sizes(nb::handle sizes)
      : array_(nb::module_::import_("numpy").attr("asarray")(sizes, "float64")),
        flat_(nb::cast<Doubles>(array_.attr("ravel")())) {}

  [[nodiscard]] std::span<const double> span() const { return span_of(flat_); }
  [[nodiscard]] nb::object like(std::vector<double> values) const {
    if (nb::cast<int>(array_.attr("ndim")) == 0) return nb::float_(values[0]);
    return nb::cast(array_of(std::move(values))).attr("reshape")(array_.attr("shape"));
  }

 private:
  nb::object array_;
  Doubles flat_;
};

/// A Python function of an array, callable without the GIL while `function` lives.
auto of_sizes(nb::handle function) {
  return [function](std::span<const double> sizes) {
    const nb::gil_scoped_acquire acquire;
    const nb::object given = nb::cast(array_of({sizes.begin(), sizes.end()}));
    const Sizes values(nb::module_::import_("numpy").attr("broadcast_to")(function(given), given.attr("shape")));
    return std::vector<double>(values.span().begin(), values.span().end());
  };
}

Estimate estimate_data(nb::handle values, nb::handle times, nb::handle weight, const nb::dict& keywords) {
  EstimateOptions options;
  if (!weight.is_none()) options.projection.weight = of_sizes(weight);
  if (nb::isinstance<Summary>(values))
    return run_job(
        keywords, [&, &summary = nb::cast<const Summary&>(values)] { return estimate(summary, options); }, options);
  Data data(values, times);
  const auto job = [&] {
    if (data.tables().empty()) return estimate(data.observations(options.data.series), options);
    check_options(options);
    return estimate(io::summarize_tables(data.tables(), data.options, options.data), options);
  };
  return run_job(keywords, job, options, data.options);
}

GroupEstimates estimate_by(nb::handle values, nb::handle times, const std::string& by, nb::handle weight,
                           const nb::dict& keywords) {
  EstimateOptions options;
  if (!weight.is_none()) options.projection.weight = of_sizes(weight);
  Data data(values, times);
  require(!data.tables().empty(), "`--by` names a column of a table or a file, but these values are one array");
  return run_job(
      keywords, [&] { return io::estimate_groups(data.tables(), by, data.options, options); }, options, data.options);
}

void bind(nb::module_& module) {
  using nb::arg;
  bind_result<Projection>(module).def(
      "raw_density",
      [](const Projection& self, nb::handle x) {
        const Sizes sizes(x);
        return sizes.like(self.raw_density(sizes.span()));
      },
      nb::sig("def raw_density(self, x: numpy.typing.ArrayLike) -> typing.Any"), arg("x"),
      "The estimated Lévy density, which may be negative.");
  bind_result<Rate>(module).def_prop_ro("return_period", &Rate::return_period,
                                        "The mean time between them, with its interval.");
  bind_result<Estimate>(module)
      .def(
          "density",
          [](const Estimate& self, nb::handle x) {
            const Sizes sizes(x);
            return sizes.like(self.density(sizes.span()));
          },
          nb::sig("def density(self, x: numpy.typing.ArrayLike) -> typing.Any"), arg("x"),
          "The Lévy density at these sizes; never negative.")
      .def(
          "band",
          [](const Estimate& self, nb::handle x) {
            const Sizes sizes(x);
            Band band = self.band(sizes.span());
            return std::pair(sizes.like(std::move(band.lower)), sizes.like(std::move(band.upper)));
          },
          nb::sig("def band(self, x: numpy.typing.ArrayLike) -> tuple[typing.Any, typing.Any]"), arg("x"),
          "The lower and upper edges of a simultaneous 95% band for the density.")
      .def("jump_rate", &Estimate::jump_rate, arg("x"), "Jumps per unit of time above x, or below x if it is negative.")
      .def("move_rate", &Estimate::move_rate, arg("x"), "The same for one-step moves of any cause.")
      .def(
          "integral", [](const Estimate& self, const nb::callable& f) { return self.integral(of_sizes(f)); }, arg("f"),
          "The sum of f over the jumps found, per unit of the time in which each could be. f takes an array.");
  bind_result<GroupEstimates>(module).def(
      "__getitem__",
      [](const GroupEstimates& self, const std::string& key) -> const Estimate& {
        const auto row = std::ranges::find(self.table, key, &GroupRow::key);
        if (row == self.table.end()) throw nb::key_error(key.c_str());
        require(row->error.empty(), "{}: {}", key, row->error);
        return *self.estimates.at(row - self.table.begin());
      },
      arg("key"), nb::rv_policy::reference_internal, "One group's estimate; if it failed, its error is raised.");
  module.def("estimate_by", estimate_by, arg("values").none(), arg("times").none(), arg("by"), arg("weight").none(),
             arg("keywords"));
  list_keywords<EstimateOptions, io::ReadOptions>(module, "estimate");
  module.def("estimate", estimate_data, arg("values").none(), arg("times").none(), arg("weight").none(),
             arg("keywords"));
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
