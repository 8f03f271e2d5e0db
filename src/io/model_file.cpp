#include "levykit/io/model_file.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/require.hpp"
#include "levykit/io/json.hpp"
#include "levykit/io/output_file.hpp"

namespace levykit::io {
namespace {

constexpr std::uintmax_t largest_file = 256 << 20;

bool is_inline(const std::string& text) {
  std::error_code ignored;
  if (std::filesystem::exists(text, ignored)) return false;
  const std::string name = text.substr(0, text.find(':'));
  const bool is_word =
      std::ranges::all_of(name, [](unsigned char c) { return std::isalpha(c) != 0 || c == '_' || c == ' '; });
  return is_word && (name != text || std::ranges::count(families(), name, &Family::name) > 0);
}

Value read_json(const std::string& text) {
  std::ifstream file(text, std::ios::binary);
  require(file.is_open(),
          "cannot open {}: {}. A model is a JSON file, or a family written like nig:alpha=60,beta=-5,delta=2", text,
          std::strerror(errno));
  std::error_code unknown;
  const std::uintmax_t size = std::filesystem::file_size(text, unknown);
  require(unknown || size <= largest_file, "{} is too large for a model: the limit is {} MB", text, largest_file >> 20);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return parse_json(bytes.view(), text);
}

template <class Process>
Process load(const std::string& text) {
  if (is_inline(text)) return Model::parse(text);
  const Value saved = read_json(text);
  const Value* member = saved.find("model");
  require(member != nullptr || saved.find("family") != nullptr,
          "{} holds no model; give a saved model, or the JSON that estimate or fit wrote", text);
  try {
    return Process::from_value(member != nullptr ? *member : saved);
  } catch (const InputError& error) {
    refuse("{}: {}", text, error.what());
  }
}

}  // namespace

Model load_model(const std::string& text) { return load<Model>(text); }
VectorModel load_vector_model(const std::string& text) { return load<VectorModel>(text); }

std::optional<double> saved_step(const std::string& text) {
  return is_inline(text) ? std::nullopt : step_of(read_json(text));
}

std::optional<double> step_of(const Value& result) {
  const auto number = [](const Value* object, const char* name) {
    const Value* member = object != nullptr ? object->find(name) : nullptr;
    return member == nullptr || member->is_null() ? 0 : member->as_number(name);
  };
  if (const double step = number(&result, "step"); step > 0) return step;
  const double moves = number(&result, "moves") + number(result.find("closed_hours"), "count");
  return moves > 0 ? std::optional(number(&result, "duration") / moves) : std::nullopt;
}

bool names_model(const std::string& text) { return is_inline(text) || text.ends_with(".json"); }

void save_model(const Model& model, const std::string& path) { write_file(path, to_json(model.to_value())); }
void save_model(const VectorModel& model, const std::string& path) { write_file(path, to_json(model.to_value())); }

}  // namespace levykit::io
