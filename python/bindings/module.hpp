#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "levykit/core/monitor.hpp"
#include "levykit/core/options.hpp"

namespace levykit::python {

namespace nb = nanobind;

/// Adds a part to the module; each part's file calls it to initialize a constant.
bool add_bindings(void (*bind)(nb::module_&));

/// A NumPy array as it comes in, without a copy.
using Doubles = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
[[nodiscard]] inline std::span<const double> span_of(const Doubles& array) { return {array.data(), array.size()}; }

/// An array that takes over the numbers.
using Array = nb::ndarray<nb::numpy, double>;
[[nodiscard]] Array array_of(std::vector<double> numbers);

[[nodiscard]] nb::object to_python(const Value& value);
[[nodiscard]] Value from_python(nb::handle object);

/// Lists a job's keywords in the module's `keywords`, from which its docstring and stub are made.
void list_keywords(nb::module_& module, const char* job, std::span<const Option> options);

template <Described... Groups>
void list_keywords(nb::module_& module, const char* job) {
  std::tuple<Groups..., Monitor> groups;
  list_keywords(module, job, std::apply([](auto&... group) { return options_of(group...); }, groups));
}

/// Applies keywords to options structs, and returns the monitor that `threads` and Ctrl-C act through.
[[nodiscard]] Monitor apply_keywords(const nb::dict& keywords, std::vector<Option> options);

/// Sets `groups` from the keywords, then calls `job` without the GIL.
template <class Job, Described... Groups>
auto run_job(const nb::dict& keywords, const Job& job, Groups&... groups) {
  const Monitor monitor = apply_keywords(keywords, options_of(groups...));
  const MonitorScope scope(monitor);
  const nb::gil_scoped_release release;
  return job();
}

}  // namespace levykit::python
