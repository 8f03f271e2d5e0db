#pragma once

#include "levykit/io/output_file.hpp"
#include "levykit/simulate/simulate.hpp"

namespace levykit::io {

/// A column of times and one of values for each dimension, after a column of paths if there are several.
void write_csv(const Simulator& simulator, OutputFile& file);

/// Writes in constant memory: a NumPy array if the path ends in .npy, else CSV.
void save_simulation(const Simulator& simulator, const std::string& path);

}  // namespace levykit::io
