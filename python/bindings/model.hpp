#pragma once

#include "levykit/model/vector_model.hpp"
#include "module.hpp"

namespace levykit::python {

/// A model as the user gave it: a Model, a family written inline, a path, a saved dict, or a result that has `.model`.
/// Call these with the GIL held. In Python the argument's annotation is `ModelLike`, from `._model`.
[[nodiscard]] Model model_of(nb::handle object);
[[nodiscard]] VectorModel vector_model_of(nb::handle object);

}  // namespace levykit::python
