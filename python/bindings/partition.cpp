#include "levykit/series/partition.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <cstring>

#include "data.hpp"
#include "levykit/estimate/groups.hpp"
#include "module.hpp"

namespace levykit::python {
namespace {

template <class Number>
nb::bytes bytes_of(const std::vector<Number>& numbers) {
  return nb::bytes(numbers.data(), numbers.size() * sizeof(Number));
}

template <class Number>
std::vector<Number> numbers_of(nb::handle object) {
  const auto bytes = nb::cast<nb::bytes>(object);
  std::vector<Number> numbers(bytes.size() / sizeof(Number));
  if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(Number));
  return numbers;
}

/// Every task gets all the keywords of `estimate`, and uses those that are its own.
template <class Job>
auto with_options(const nb::dict& keywords, const Job& job) {
  EstimateOptions options;
  io::ReadOptions reading;
  return run_job(keywords, [&] { return job(options, reading); }, options, reading);
}

Series read_partition(nb::handle table, const nb::dict& keywords) {
  const Data data(table, nb::none());
  return with_options(keywords, [&](const EstimateOptions& options, const io::ReadOptions& reading) {
    Series partition = io::read_series(data.tables(), reading, options.data.series);
    put_in_order(partition);
    return partition;
  });
}

std::map<std::string, Series> read_by_key(nb::handle table, const std::string& by, const nb::dict& keywords) {
  const Data data(table, nb::none());
  return with_options(keywords, [&](const EstimateOptions& options, const io::ReadOptions& reading) {
    std::map<std::string, Series> groups;
    io::read_groups(data.tables(), by, reading, options.data.series,
                    [&](const std::string& key, const Observations& chunk) {
                      Series& group = groups[key];
                      group.axis = chunk.axis;
                      if (chunk.source != nullptr) group.source = *chunk.source;
                      group.values.insert(group.values.end(), chunk.values.begin(), chunk.values.end());
                      group.times.insert(group.times.end(), chunk.times.begin(), chunk.times.end());
                      group.lines.insert(group.lines.end(), chunk.lines.begin(), chunk.lines.end());
                    });
    return groups;
  });
}

Summary summarize_partition(const Series& before, const Series& partition, const Series& after,
                            const nb::dict& keywords) {
  return with_options(keywords, [&](EstimateOptions options, const io::ReadOptions& /*reading*/) {
    // A duration is of the whole series, so it waits for the estimate.
    options.data.series.duration.reset();
    return summarize_between(before, partition, after, options.data);
  });
}

Estimate estimate_whole(const Summary& summary, const nb::dict& keywords) {
  return with_options(keywords, [&](const EstimateOptions& options, const io::ReadOptions& /*reading*/) {
    return estimate(summary, options);
  });
}

GroupEstimates estimate_keys(const std::vector<std::string>& keys, const std::vector<std::vector<const Series*>>& parts,
                             const nb::dict& keywords) {
  return with_options(keywords, [&](const EstimateOptions& options, const io::ReadOptions& /*reading*/) {
    return estimate_each(keys, [&](std::size_t i) { return summarize_parts(parts.at(i), options.data); }, options);
  });
}

void bind(nb::module_& module) {
  using nb::arg;
  const nb::exception<OutOfOrder> out_of_order(module, "OutOfOrder", module.attr("InputError"));
  nb::class_<Series>(module, "Partition", "Rows that have been read, as they pass between Dask's tasks.")
      .def(nb::init<>())
      .def("__len__", [](const Series& self) { return self.values.size(); })
      .def("head", head_of)
      .def("tail", tail_of)
      .def("start",
           [](const Series& self) { return self.times.empty() ? std::nullopt : std::optional(self.times.front()); })
      .def("end",
           [](const Series& self) { return self.times.empty() ? std::nullopt : std::optional(self.times.back()); })
      .def("__sizeof__",
           [](const Series& self) {
             return sizeof(double) * (self.values.size() + self.times.size() + self.lines.size());
           })
      .def("__getstate__",
           [](const Series& self) {
             return nb::make_tuple(bytes_of(self.values), bytes_of(self.times), name_of(self.axis),
                                   bytes_of(self.lines), to_python(to_value(self.source, Detail::whole)));
           })
      .def("__setstate__", [](Series& self, const nb::tuple& state) {
        new (&self) Series{numbers_of<double>(state[0]), numbers_of<double>(state[1]),
                           from_value<TimeAxis>(from_python(state[2]), "the pickle"),
                           numbers_of<std::int64_t>(state[3]), from_value<Source>(from_python(state[4]), "the pickle")};
      });
  module.def("check_estimate_keywords", [](const nb::dict& keywords) {
    with_options(keywords,
                 [](const EstimateOptions& options, const io::ReadOptions& /*reading*/) { check_options(options); });
  });
  module.def("read_partition", read_partition, arg("table"), arg("keywords"));
  module.def("read_by_key", read_by_key, arg("table"), arg("by"), arg("keywords"));
  module.def("summarize_partition", summarize_partition, arg("before"), arg("partition"), arg("after"),
             arg("keywords"));
  module.def("estimate_whole", estimate_whole, arg("summary"), arg("keywords"));
  module.def("estimate_keys", estimate_keys, arg("keys"), arg("parts"), arg("keywords"));
  module.def("gather_groups", gather_groups, arg("parts"));
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
