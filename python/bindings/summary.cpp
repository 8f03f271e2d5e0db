#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include <mutex>

#include "data.hpp"
#include "levykit/io/output_file.hpp"
#include "levykit/io/summaries.hpp"
#include "levykit/io/summary_file.hpp"
#include "levykit/report/estimate.hpp"
#include "results.hpp"

namespace levykit::python {
namespace {

Summary summarize_data(nb::handle values, nb::handle times, const nb::dict& keywords) {
  SummaryOptions options;
  Data data(values, times);
  const auto job = [&] {
    return data.tables().empty() ? summarize(data.observations(options.series), options)
                                 : io::summarize_tables(data.tables(), data.options, options);
  };
  return run_job(keywords, job, options, data.options);
}

/// A summarizer that Python threads may share.
class Stream {
 public:
  explicit Stream(nb::dict keywords) : keywords_(std::move(keywords)) {
    io::ReadOptions reading;
    summarizer_ = run_job(keywords_, [&] { return Summarizer(options_); }, options_, reading);
  }

  void add(nb::handle values, nb::handle times) {
    SummaryOptions options;
    Data data(values, times);
    const auto job = [&] {
      const Observations chunk = data.observations(options.series);
      const std::scoped_lock lock(mutex_);
      summarizer_.add(chunk);
    };
    run_job(keywords_, job, options, data.options);
  }

  Summary summary() {
    const nb::gil_scoped_release release;
    const std::scoped_lock lock(mutex_);
    return summarizer_.summary();
  }

 private:
  nb::dict keywords_;
  SummaryOptions options_;
  Summarizer summarizer_;
  std::mutex mutex_;
};

void bind(nb::module_& module) {
  using nb::arg;
  using Released = nb::call_guard<nb::gil_scoped_release>;
  using Path = std::filesystem::path;
  bind_result<Summary>(module).def(
      "save", [](const Summary& self, const Path& path) { io::write_file(path, io::summary_bytes(self)); }, arg("path"),
      Released(), "Writes the file that `levykit summarize` writes.");
  module.def(
      "load_summary", [](const Path& path) { return io::load_summary(path); }, arg("path"), Released(),
      "Reads a summary file.");
  module.def("merge", &merge, arg("summaries"), Released(),
             "The summary of all their pieces, the same for any order and grouping.");
  module.def("join", &join, arg("summaries"), Released(),
             "Joins summaries that follow one another into one piece, which stays small.");
  list_keywords<SummaryOptions, io::ReadOptions>(module, "summarize");
  module.def("summarize", summarize_data, arg("values").none(), arg("times").none(), arg("keywords"));
  nb::class_<Stream>(module, "Stream")
      .def(nb::init<nb::dict>(), arg("keywords"))
      .def("add", &Stream::add, arg("values").none(), arg("times").none())
      .def("summary", &Stream::summary);
}

const bool added = add_bindings(bind);

}  // namespace
}  // namespace levykit::python
