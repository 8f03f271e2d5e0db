#include "data.hpp"

#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "core/require.hpp"

namespace levykit::python {

Data::Data(nb::handle values, nb::handle times) {
  if (Doubles array; times.is_none() && nb::module_::import_("numpy").attr("ndarray").is(values.type()) &&
                     nb::try_cast(values, array, false)) {
    arrays_.columns.push_back({.name = "values", .cells = span_of(held_.emplace_back(std::move(array)))});
    return;
  }
  const nb::object converted = nb::module_::import_("levykit._data").attr("convert")(values, times);
  for (const nb::handle column : converted[0]) arrays_.columns.push_back(column_of(column));
  for (const nb::handle table : converted[1]) {
    if (nb::isinstance<nb::bytes>(table)) {
      tables_.emplace_back(std::string(nb::borrow<nb::bytes>(table).c_str()));
      continue;
    }
    io::Frame frame{.name = nb::cast<std::string>(table[0])};
    for (const nb::handle column : table[1]) frame.columns.push_back(column_of(column));
    tables_.emplace_back(std::move(frame));
  }
}

io::FrameColumn Data::column_of(nb::handle parts) {
  return {.name = nb::cast<std::string>(parts.attr("name")),
          .type = static_cast<io::FrameColumn::Type>(nb::cast<int>(parts.attr("type"))),
          .cells = span_of(held_.emplace_back(nb::cast<Doubles>(parts.attr("cells")))),
          .labels = nb::cast<std::vector<std::string>>(parts.attr("labels")),
          .zone = nb::cast<std::string>(parts.attr("zone"))};
}

Observations Data::observations(const SeriesOptions& series) {
  using enum io::FrameColumn::Type;
  if (!tables_.empty()) return (read_ = io::read_series(tables_, options, series)).view();

  const io::FrameColumn& values = arrays_.columns.front();
  const io::FrameColumn* times = arrays_.columns.size() > 1 ? &arrays_.columns.back() : nullptr;
  if (options == io::ReadOptions{} && (times == nullptr || times->type != labels)) {
    if (times == nullptr) return {.values = values.cells};
    return {values.cells, times->cells, times->type == timestamps ? TimeAxis::timestamps : TimeAxis::numbers};
  }

  require(!options.value && (options.time.empty() || options.time == std::vector<std::string>{"none"}) &&
              options.where.empty(),
          "`--value`, `--time` and `--where` name columns of a table or a file, but these values are one array");
  for (const io::FrameColumn& column : arrays_.columns) {
    const auto gap = std::ranges::find_if(column.cells, [](double cell) { return std::isnan(cell); });
    require(gap == column.cells.end(), "row {} of the {} is missing; drop it or fill it in",
            gap - column.cells.begin() + 1, column.name);
  }
  io::ReadOptions settled = options;
  settled.value = "1";
  if (times != nullptr && settled.time.empty()) settled.time = {"2"};
  if (times != nullptr && times->type == numbers && !settled.time_format) settled.time_format = "number";
  return (read_ = io::read_series({arrays_}, settled, series)).view();
}

}  // namespace levykit::python
