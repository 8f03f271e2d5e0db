#include "levykit/io/summary_file.hpp"

#include <zlib.h>

#include <filesystem>
#include <fstream>

#include "core/require.hpp"
#include "levykit/core/convert.hpp"
#include "levykit/io/json.hpp"

namespace levykit::io {
namespace {

constexpr std::string_view signature = "levykit summary ";
constexpr int current_format = 2;
/// Some fifty pieces with full lists of jumps.
constexpr std::size_t longest_text = 512 << 20;

/// Format 1 kept no rows.
void migrate_from_1(Value& summary) {
  auto* members = std::get_if<Value::Object>(&summary.data);
  if (members == nullptr) return;
  for (auto& [key, member] : *members) {
    auto* pieces = std::get_if<Value::List>(&member.data);
    if (key != "pieces" || pieces == nullptr) continue;
    for (Value& piece : *pieces)
      if (auto* fields = std::get_if<Value::Object>(&piece.data)) fields->emplace_back("rows", Value{});
  }
}

}  // namespace

std::string summary_bytes(const Summary& summary) {
  const std::string text = to_json(to_value(summary, Detail::whole));
  require(text.size() <= longest_text, "the summary of {} pieces is over the limit of {} MiB; join the pieces first",
          summary.pieces.size(), longest_text >> 20);
  std::string packed(compressBound(text.size()), '\0');
  uLongf size = packed.size();
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(text.data()),
               text.size()) != Z_OK)
    throw std::bad_alloc();
  return fmt::format("{}{} {}\n{}", signature, current_format, text.size(), std::string_view(packed.data(), size));
}

bool is_summary_file(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::string start(signature.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start == signature;
}

Summary load_summary(const std::string& path) {
  require(is_summary_file(path), "{} is not a summary; `levykit summarize` makes one", path);
  const std::string damaged = path + " is damaged or cut short; make it again with `levykit summarize`";
  std::ifstream file(path, std::ios::binary);
  int format = 0;
  uLongf size = 0;
  file.ignore(signature.size()) >> format;
  require(format <= current_format, "{} has summary format {}, and this levykit reads up to {}; upgrade levykit", path,
          format, current_format);
  file >> size;
  const std::size_t length = std::filesystem::file_size(path);
  require(format >= 1 && file.get() == '\n' && size <= longest_text && length <= longest_text, "{}", damaged);

  std::string packed(length - static_cast<std::size_t>(file.tellg()), '\0');
  file.read(packed.data(), std::ssize(packed));
  std::string text(size, '\0');
  const int status = uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                                reinterpret_cast<const Bytef*>(packed.data()), packed.size());
  require(status == Z_OK && size == text.size(), "{}", damaged);
  Value content = parse_json(text, path);
  if (format == 1) migrate_from_1(content);
  auto summary = from_value<Summary>(content, path);
  require(is_well_formed(summary), "{}", damaged);
  for (Piece& piece : summary.pieces)
    if (piece.input.source.files.empty()) piece.input.source.files = {path}, piece.input.source.lines_before = {0};
  return summary;
}

}  // namespace levykit::io
