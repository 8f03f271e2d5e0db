#include "levykit/core/error.hpp"
#include "levykit/core/monitor.hpp"
#include "levykit/io/json.hpp"
#include "levykit/io/model_file.hpp"
#include "scratch_path.hpp"

using namespace levykit;

/// Any bytes, as a file or written inline, give a model that can be saved and read again, or an InputError.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const Monitor monitor{.threads = 1};
  const MonitorScope scope(monitor);
  const std::string text(bytes, bytes + size);
  std::string saved;
  try {
    const VectorModel model =
        text.starts_with('{') ? io::load_vector_model(scratch_path({bytes, size})) : VectorModel(Model::parse(text));
    saved = io::to_json(model.to_value());
  } catch (const InputError&) {
    return 0;
  }
  std::ignore = VectorModel::from_value(io::parse_json(saved, "the saved model"));
  return 0;
}
