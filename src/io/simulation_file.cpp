#include "levykit/io/simulation_file.hpp"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <utility>

#include "numerics/parallel.hpp"

namespace levykit::io {
namespace {

std::size_t row_width(const Simulation& outline) {
  return outline.kind == Kind::events ? 3 : outline.model.dimension();
}

std::string header_of(const Simulation& outline) {
  constexpr std::array names{"price", "level", "increment", "size"};
  const char* name = names.at(static_cast<std::size_t>(outline.kind));
  std::string header = outline.paths > 1 ? "path,time" : "time";
  if (outline.model.dimension() == 1) return fmt::format("{},{}\n", header, name);
  for (std::size_t i = 1; i <= outline.model.dimension(); ++i) header += fmt::format(",{}_{}", name, i);
  return header + "\n";
}

/// `rows` start at row `first` of the whole. Values read back exactly.
void format_rows(const Simulation& outline, std::size_t first, std::span<const double> rows, std::string& text) {
  constexpr std::size_t widest_cell = 26;
  const std::size_t width = row_width(outline);
  text.resize(rows.size() / width * (width + 2) * widest_cell);
  char* next = text.data();
  const auto put = [&](auto... number) {
    next = std::to_chars(next, next + widest_cell, number...).ptr;
    *next++ = ',';
  };
  const std::size_t skipped = outline.kind == Kind::increments ? 1 : 0;
  const std::size_t per_path = outline.n + 1 - skipped;
  // Dividing by a whole number of steps per unit gives 0.3, where multiplying by the step gives 0.30000000000000004.
  const double per_unit = std::round(1 / outline.step);
  const bool divides = 1 / per_unit == outline.step;
  for (std::size_t row = first; !rows.empty(); ++row, rows = rows.subspan(width)) {
    if (outline.kind == Kind::events) {
      if (outline.paths > 1) put(static_cast<std::int64_t>(rows[0]));
      put(rows[1]);
      put(rows[2]);
    } else {
      if (outline.paths > 1) put(row / per_path + 1);
      const std::size_t steps = row % per_path + skipped;
      outline.step == 1 ? put(steps) : put(divides ? steps / per_unit : steps * outline.step);
      for (const double value : rows.first(width)) put(value);
    }
    next[-1] = '\n';
  }
  text.resize(next - text.data());
}

/// Version 1.0 of NumPy's format: a magic string, the length of the header, and a dict padded to 64 bytes.
void write_npy(const Simulator& simulator, OutputFile& file) {
  const Simulation& outline = simulator.outline();
  const std::size_t paths = outline.kind == Kind::events ? 1 : outline.paths;
  std::vector<std::size_t> shape{simulator.row_count() / paths};
  if (paths > 1) shape.insert(shape.begin(), paths);
  if (row_width(outline) > 1) shape.push_back(row_width(outline));
  const std::string dict = fmt::format("{{'descr': '{}f8', 'fortran_order': False, 'shape': ({},)}}",
                                       std::endian::native == std::endian::little ? '<' : '>', fmt::join(shape, ", "));
  file.write({"\x93NUMPY\x01\x00\x76\x00", 10});
  file.write(fmt::format("{:117}\n", dict));
  simulator.stream([&](std::span<const double> rows) {
    file.write({reinterpret_cast<const char*>(rows.data()), rows.size_bytes()});
  });
}

}  // namespace

void write_csv(const Simulator& simulator, OutputFile& file) {
  const Simulation& outline = simulator.outline();
  const std::size_t width = row_width(outline);
  const std::size_t chunk = 4096 / width + 1;
  std::string header = header_of(outline);
  std::vector<std::string> texts;
  std::size_t done = 0;
  simulator.stream([&](std::span<const double> rows) {
    const std::size_t count = rows.size() / width;
    texts.resize(numerics::chunk_count(count, chunk));
    numerics::parallel_chunks(count, chunk, [&](std::size_t i, std::size_t begin, std::size_t end) {
      format_rows(outline, done + begin, rows.subspan(begin * width, (end - begin) * width), texts[i]);
    });
    if (!header.empty()) file.write(std::exchange(header, {}));
    for (const std::string& text : texts) file.write(text);
    done += count;
  });
}

void save_simulation(const Simulator& simulator, const std::string& path) {
  OutputFile file(path);
  path.ends_with(".npy") ? write_npy(simulator, file) : write_csv(simulator, file);
  file.commit();
}

}  // namespace levykit::io
