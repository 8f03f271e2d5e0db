#pragma once

#include <string>

#include "levykit/model/vector_model.hpp"

namespace levykit::io {

/// `text` is a family written inline, or the path of a saved model or of the JSON that `estimate` or `fit` wrote.
[[nodiscard]] Model load_model(const std::string& text);
/// The same for a process of any dimension.
[[nodiscard]] VectorModel load_vector_model(const std::string& text);

/// The time between the observations that the model in this file was fitted to, if it says.
[[nodiscard]] std::optional<double> saved_step(const std::string& text);
/// The same from the result of `estimate` or `fit`.
[[nodiscard]] std::optional<double> step_of(const Value& result);

/// Whether `text` is a family written inline or the path of a JSON file, and so no table of data.
[[nodiscard]] bool names_model(const std::string& text);

void save_model(const Model& model, const std::string& path);
void save_model(const VectorModel& model, const std::string& path);

}  // namespace levykit::io
