#pragma once

#include "levykit/io/table.hpp"
#include "module.hpp"

namespace levykit::python {

/// The `values` and `times` of a job, as the user gave them: arrays, lists, pandas, polars or Arrow objects, or paths.
///
///     Data data(values, times);  // both declared with .none()
///     run_job(keywords, [&] { return job(data.observations(options.series), options); }, options, data.options);
///
/// Make and destroy it with the GIL held; its methods need none. List `io::ReadOptions` among the job's keywords.
class Data {
 public:
  Data(nb::handle values, nb::handle times);

  /// Valid while this lives. An array of contiguous doubles is not copied.
  [[nodiscard]] Observations observations(const SeriesOptions& series);

  /// The paths or frames, for `io::read_chunks` and the like. Empty if plain arrays were given.
  [[nodiscard]] const io::Tables& tables() const { return tables_; }

  io::ReadOptions options;

 private:
  [[nodiscard]] io::FrameColumn column_of(nb::handle parts);

  std::vector<Doubles> held_;
  io::Tables tables_;
  io::Frame arrays_;  ///< The values, then the times if there are any.
  Series read_;
};

}  // namespace levykit::python
