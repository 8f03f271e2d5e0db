#include "io/reading/separator.hpp"

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "io/reading/number_form.hpp"

namespace levykit::io {
namespace {

struct Candidate {
  Separator separator;
  std::string_view option;
  std::string_view description;
};

/// Earlier ones win ties.
constexpr std::array candidates{
    Candidate{{'\t'}, "tab", "tab-separated"},       Candidate{{';'}, "semicolon", "semicolon-separated"},
    Candidate{{'|'}, "pipe", "separated by |"},      Candidate{{','}, "comma", "comma-separated"},
    Candidate{{' ', 1}, "space", "aligned columns"}, Candidate{{' ', 2}, "spaces", "aligned columns"},
    Candidate{{'\n'}, "none", "one column"}};

/// The last lines, which are clear of any title, and enough of them to outweigh a footer.
std::string_view last_lines(std::string_view text) {
  std::size_t begin = text.size();
  for (int line = 0; line < 120 && begin > 0 && text.size() - begin < 1 << 14; ++line)
    begin = text.substr(0, begin - 1).find_last_of("\n\r") + 1;
  return text.substr(begin);
}

/// The digits and letters in cells that are numbers or dates, in rows that the separator does split.
double score(std::string_view text, Separator separator) {
  double understood = 0;
  RowSplitter rows;
  for (rows.start(text, separator); rows.next();) {
    const bool is_split = rows.cells().size() > 1;
    if (!is_split && separator.byte != '\n') continue;
    for (const std::string_view cell : rows.cells())
      if (const CellKind kind = kind_of(cell);
          kind == CellKind::number || (is_split && kind != CellKind::text && kind != CellKind::missing))
        understood +=
            static_cast<double>(std::ranges::count_if(cell, [](char c) { return is_digit(c) || is_letter(c); }));
  }
  return understood;
}

/// Whether a row of names stands above a row of data with as many fields.
bool splits_a_header(std::string_view text, Separator separator) {
  std::size_t names = 0;
  RowSplitter rows;
  for (rows.start(text.substr(0, 1 << 14), separator); rows.next();) {
    const bool has_number = std::ranges::any_of(rows.cells(), is_number);
    if (has_number && names > 1 && rows.cells().size() == names) return true;
    names = has_number ? 0 : rows.cells().size();
  }
  return false;
}

/// "100,5" is one number or two. A header says which; without one, a first column that only rises is a counter.
bool splits_whole_numbers(std::string_view text, const Candidate& candidate, const std::string& name) {
  std::optional<bool> header_splits;
  bool rises = true;
  double last = -1e308;
  std::string example;
  RowSplitter rows;
  for (rows.start(text, candidate.separator); rows.next();) {
    double first = 0;
    if (parse_plain(trimmed(rows.cells()[0]), first)) {
      rises &= first >= std::exchange(last, first) && rows.cells().size() > 1;
      if (example.empty() && rows.cells().size() > 1)
        example = std::string(rows.cells()[0]) + candidate.separator.byte + std::string(rows.cells()[1]);
    } else if (example.empty() && kind_of(rows.cells().back()) == CellKind::text) {
      header_splits = rows.cells().size() > 1;
    }
  }
  if (header_splits) return *header_splits;
  require(rises || example.empty(), "{}: {} may be one number or two; give `--separator none` or `--separator {}`",
          name, quote(example), candidate.option);
  return !example.empty();
}

}  // namespace

std::optional<char> decimal_of(const ReadOptions& options) {
  if (!options.decimal) return std::nullopt;
  if (is_one_of(*options.decimal, {",", "comma"})) return ',';
  require(is_one_of(*options.decimal, {".", "point", "dot"}), "`--decimal` is {}; it must be point or comma",
          quote(*options.decimal));
  return '.';
}

Separator separator_of(std::string_view text, const std::string& name, const ReadOptions& options) {
  if (options.separator) {
    const std::string& given = *options.separator;
    const auto* known = std::ranges::find(candidates, given == "\\t" ? "tab" : given, &Candidate::option);
    if (known != candidates.end()) return known->separator;
    require(given.size() == 1 && given != "\"" && given != "\r",
            "`--separator` is {}; it must be one character, or tab, space or none", quote(given));
    return {given[0]};
  }
  if (text.size() > 5 && text.starts_with("sep=") && (text[5] == '\r' || text[5] == '\n') && text[4] != '"')
    return {text[4]};

  const std::string_view lines = last_lines(text);
  const Candidate* best = nullptr;
  double best_score = 0;
  for (const Candidate& candidate : std::span(candidates).first(candidates.size() - 1)) {
    // Spaces also cut numbers out of names and notes, so they must win clearly.
    const bool is_rival = candidate.separator.is_aligned() && best != nullptr && !best->separator.is_aligned();
    if (is_rival && splits_a_header(text, best->separator)) break;
    const double lead = is_rival ? 1.25 : 1;
    if (const double points = score(lines, candidate.separator); points > lead * best_score) {
      best = &candidate;
      best_score = points;
    }
  }
  const double whole_lines = score(lines, {});
  if (best == nullptr || whole_lines > 2 * best_score) return {};
  if (whole_lines < best_score) return best->separator;
  const bool may_be_a_mark = best->separator.is_aligned() || decimal_of(options) != ',';
  return may_be_a_mark && splits_whole_numbers(text, *best, name) ? best->separator : Separator{};
}

std::string description_of(Separator separator) {
  const auto* known = std::ranges::find(candidates, separator.byte, [](auto& one) { return one.separator.byte; });
  return known != candidates.end() ? std::string(known->description) : "separated by " + quote({&separator.byte, 1});
}

}  // namespace levykit::io
