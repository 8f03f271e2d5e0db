#include "io/reading/layout.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>
#include <numeric>

#include "core/require.hpp"
#include "io/reading/cells.hpp"
#include "io/reading/number_form.hpp"
#include "io/reading/separator.hpp"
#include "io/reading/text_file.hpp"
#include "io/reading/time_text.hpp"
#include "levykit/core/options.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

constexpr std::size_t most_header_rows = 16;

struct Row {
  std::vector<std::string> cells;
  std::int64_t line = 0;
  std::size_t offset = 0;

  [[nodiscard]] std::string_view at(std::size_t column) const {
    return column < cells.size() ? std::string_view(cells[column]) : "";
  }
  [[nodiscard]] std::size_t filled() const { return cells.size() - std::ranges::count(cells, ""); }
  /// Fields up to the last that is not empty.
  [[nodiscard]] std::size_t reach() const {
    return cells.rend() - std::find_if(cells.rbegin(), cells.rend(), [](auto& cell) { return !cell.empty(); });
  }
  [[nodiscard]] bool is_rule() const {
    return std::ranges::all_of(cells, [](auto& cell) { return cell.find_first_not_of("-=+: ") == std::string::npos; });
  }
};

bool is_datum(CellKind kind) { return kind != CellKind::text && kind != CellKind::missing; }

std::vector<Row> rows_of(std::string_view text, Separator separator, const std::string& name) {
  std::vector<Row> rows;
  RowSplitter splitter;
  for (splitter.start(text, separator); rows.size() < 2000 && splitter.next();) {
    require(splitter.cells().size() <= most_columns, "line {} of {} has more than {} columns", splitter.line(), name,
            most_columns);
    require(!splitter.has_open_quote(), "line {} of {}: a quote is opened and not closed", splitter.line(), name);
    Row& row = rows.emplace_back(Row{{}, splitter.line(), splitter.offset()});
    row.cells.reserve(splitter.cells().size());
    for (const std::string_view cell : splitter.cells()) row.cells.emplace_back(trimmed(cell));
  }
  return rows;
}

/// What the bulk of the rows looks like, by which a row of data is told from a title or a header.
struct Body {
  std::size_t width = 0;
  std::vector<CellKind> kinds;
  std::vector<std::size_t> typed;  ///< The columns of numbers or times.
  std::size_t key = 0;             ///< The first of dates, else the first of those.

  explicit Body(const std::vector<Row>& rows) {
    std::map<std::size_t, std::vector<const Row*>> by_width;
    for (const Row& row : rows)
      if (std::ranges::any_of(row.cells, is_datum, kind_of)) by_width[row.cells.size()].push_back(&row);
    if (by_width.empty()) return;
    const auto& [commonest, members] = *std::ranges::max_element(
        by_width, {}, [](auto& all) { return std::pair(all.second.size(), all.second.back()->line); });
    width = commonest;
    for (std::size_t j = 0; j < width; ++j) {
      SampleColumn column;
      for (std::size_t i = 0; i < members.size(); i += 1 + members.size() / 60)
        column.cells.push_back(members[members.size() - 1 - i]->cells[j]);
      column.settle_kind();
      kinds.push_back(column.kind);
      if (is_datum(column.kind)) typed.push_back(j);
    }
    const auto date = std::ranges::find(kinds, CellKind::date);
    key = date != kinds.end() ? date - kinds.begin() : typed.empty() ? 0 : typed.front();
  }

  [[nodiscard]] std::size_t words_in(const Row& row) const {
    return std::ranges::count_if(typed, [&](std::size_t j) { return kind_of(row.at(j)) == CellKind::text; });
  }
  [[nodiscard]] bool is_header(const Row& row) const {
    return words_in(row) == typed.size() && !starts_with_digit(row.at(key));
  }
  [[nodiscard]] bool is_data(const Row& row) const {
    return kind_of(row.at(key)) == kinds[key] && (row.cells.size() > 1 || width == 1);
  }
  /// A row of data with a slip or a gap in its key must not pass for one more header row.
  [[nodiscard]] bool is_flawed_data(const Row& row, bool after_header) const {
    if (row.cells.size() != width || row.is_rule()) return false;
    if (is_missing(row.at(key))) return (after_header || !row.at(key).empty()) && words_in(row) == 0;
    return starts_with_digit(row.at(key)) && words_in(row) <= 1 && (after_header || typed.size() > 1);
  }
};

/// pandas calls unnamed columns 0, 1, 2. With two columns that is as likely a first time and value, and is left so.
bool is_numbered_header(const std::vector<Row>& rows) {
  const auto& names = rows[0].cells;
  for (std::size_t j = 0; j < names.size(); ++j)
    if (names[j] != std::to_string(j)) return false;
  const auto has_fraction = [](const Row& row) {
    return row.at(row.cells.size() - 1).find('.') != std::string_view::npos;
  };
  return names.size() != 2 && rows.size() > 10 && std::all_of(rows.begin() + 1, rows.end(), has_fraction);
}

std::size_t first_data_row(const std::vector<Row>& rows, const Body& body) {
  if (is_numbered_header(rows)) return 1;
  const auto is_data = [&](const Row& row) { return body.is_data(row); };
  const auto header = std::ranges::find_if(rows, [&](const Row& row) { return body.is_header(row); });
  // A few dates or numbers above the header are part of a title.
  const auto above = std::count_if(rows.begin(), header, is_data);
  const bool skip = body.width > 1 && above <= 3 && std::count_if(header, rows.end(), is_data) > above;
  const auto start = skip ? header : rows.begin();
  return std::find_if(start, rows.end(),
                      [&](const Row& row) {
                        return is_data(row) ||
                               body.is_flawed_data(row, header != rows.end() && row.line > header->line);
                      }) -
         rows.begin();
}

/// The rows just above the data that name its columns, from the top.
std::vector<Row> header_rows(std::span<const Row> above, std::size_t width) {
  std::vector<Row> header;
  for (std::size_t i = above.size(); i-- > 0 && header.size() < most_header_rows;) {
    Row row = above[i];
    if (row.cells[0].starts_with('#') && row.cells[0].size() > 1) row.cells[0] = trimmed(row.at(0).substr(1));
    if (row.cells[0] == "#" && row.cells.size() == width + 1) row.cells.erase(row.cells.begin());
    const bool is_names = !row.is_rule() && (row.filled() > 1 || row.cells.size() == width || width == 2);
    if (is_names && (row.cells.size() > 1 || width == 1 || (header.empty() && i + 1 == above.size() && i == 0))) {
      header.insert(header.begin(), std::move(row));
    } else if (!header.empty()) {
      break;
    }
  }
  return header;
}

bool counts_rows(const SampleColumn& column) {
  for (std::size_t i = 0; i < column.cells.size(); ++i)
    if (column.cells[i] != std::to_string(i + (column.cells[0] == "1" ? 1 : 0))) return false;
  return true;
}

/// Where a header that is one name short has left a field out: a time of day, or R's row names.
std::optional<std::size_t> unnamed_field(const Row& names, const std::vector<SampleColumn>& columns,
                                         std::size_t reach) {
  const bool is_short = names.cells.size() + 1 == reach;
  // Separators at the ends of rows may hide that it is.
  const bool may_be_short = names.cells.size() + 1 == columns.size() || names.reach() + 1 == reach;
  for (std::size_t j = 1; j < columns.size(); ++j) {
    const bool is_misnamed = !names.at(j).empty() && !names_a_time(names.at(j)) && simple_name(names.at(j)) != "hour";
    if (columns[j].kind == CellKind::time_of_day && (is_short || (may_be_short && is_misnamed))) return j;
  }
  const bool labels_rows = columns[0].kind == CellKind::date || counts_rows(columns[0]);
  if (is_short && labels_rows && (!names_a_time(names.at(0)) || columns[1].kind == CellKind::date)) return 0;
  return std::nullopt;
}

void name_columns(Layout& layout, std::vector<Row> header, const Body& body, std::size_t reach) {
  const auto merit = [&](const Row& row) { return std::pair(names_a_time(row.at(body.key)), row.filled()); };
  const auto chief = std::ranges::max_element(header, {}, merit);
  if (const auto field = unnamed_field(*chief, layout.columns, reach)) {
    const std::size_t size = chief->cells.size();
    for (Row& row : header)
      if (row.cells.size() == size && *field <= size)
        row.cells.emplace(row.cells.begin() + static_cast<std::ptrdiff_t>(*field));
  }
  if (reach > 1 && (chief->cells.size() == 1 || (chief->reach() == 1 && !names_a_time(chief->at(0)))))
    return;  // A title, over columns that have no names.
  require(chief->cells.size() >= reach,
          "line {} of {} names {} columns, but the rows have {} fields; if numbers hold the separator, as 4,000 or 1,5 "
          "do, save the file with quotes or another separator",
          chief->line, layout.name, chief->cells.size(), reach);
  require(!layout.separator.is_aligned() || chief->cells.size() == reach,
          "line {} of {} names {} columns, but the rows have {} fields; save the file with commas or tabs", chief->line,
          layout.name, chief->cells.size(), reach);
  layout.has_header = true;
  layout.columns.resize(std::max(layout.columns.size(), chief->reach()));
  for (std::size_t j = 0; j < layout.columns.size(); ++j) {
    SampleColumn& column = layout.columns[j];
    column.cells.resize(layout.columns[0].cells.size());
    for (const Row& row : header)
      if (!row.at(j).empty()) column.aliases.emplace_back(row.at(j));
    column.name = !chief->at(j).empty() || column.aliases.empty() ? chief->at(j) : column.aliases.front();
  }
  layout.description += header.size() == 1
                            ? fmt::format(", header on line {}", chief->line)
                            : fmt::format(", header on lines {} to {}", header[0].line, header.back().line);
}

/// Aligned names such as "Adj Close" hold single spaces.
void rejoin_names(std::vector<Row>& header, std::string_view text, std::size_t width, const std::string& name) {
  for (Row& row : header) {
    if (row.cells.size() <= width) continue;
    const std::string_view rest = text.substr(row.offset);
    Row joined = rows_of(rest.substr(0, rest.find_first_of("\n\r")), {' ', 2}, name).at(0);
    if (joined.cells.size() == width || joined.cells.size() + 1 == width) row.cells = std::move(joined.cells);
  }
}

}  // namespace

CellKind kind_of(std::string_view cell) {
  if (double number = 0; parse_plain(cell, number)) return CellKind::number;
  if (is_missing(cell)) return CellKind::missing;
  if (cell.size() > 100 || std::ranges::none_of(cell, is_digit)) return CellKind::text;
  if (is_number(cell)) return CellKind::number;
  return is_date(cell) ? CellKind::date : is_time_of_day(cell) ? CellKind::time_of_day : CellKind::text;
}

void SampleColumn::settle_kind() {
  std::array<std::size_t, 5> counts{};
  for (std::size_t i = 0; i < cells.size(); i += i < 200 || counts[0] == i ? 1 : 8)
    ++counts.at(static_cast<std::size_t>(kind_of(cells[i])));
  counts[0] = 0;
  kind = static_cast<CellKind>(std::ranges::max_element(counts) - counts.begin());
}

std::size_t sample_rows(std::size_t width) { return std::clamp<std::size_t>(20'000 / (width + 1), 30, 1000); }

Layout layout_of(std::string_view head, bool head_is_all, const std::string& name, const ReadOptions& options) {
  require_text(head, name);
  Layout layout{.name = name};
  if (!head_is_all) head = head.substr(0, head.find_last_of("\n\r") + 1);
  require(!head.empty() && head.substr(0, head.find_first_of("\n\r")).size() <= longest_line,
          "{} has a line longer than {} bytes; levykit reads one row per line", name, longest_line);
  layout.separator = separator_of(head, name, options);
  const std::size_t whole = head_is_all ? head.size() : whole_rows(head, layout.separator);
  // A quote that stays open for most of the head is left in, to be refused.
  if (2 * whole > head.size()) head = head.substr(0, whole);
  const std::vector<Row> rows = rows_of(head, layout.separator, name);
  const Body body(rows);
  const std::size_t first = body.typed.empty() ? rows.size() : first_data_row(rows, body);
  require(first < rows.size(), "{} has no rows of numbers{}; if it should, give `--separator`", name,
          head_is_all ? "" : " near its start");
  layout.data_offset = rows[first].offset;
  layout.lines_before_data = rows[first].line - 1;
  layout.has_quotes = head.find('"', layout.data_offset) != std::string_view::npos;
  layout.description = description_of(layout.separator);

  layout.columns.resize(body.width);
  layout.least_width = body.width;
  std::size_t reach = 0;
  std::map<std::size_t, std::size_t> widths;
  for (const Row& row : std::span(rows).subspan(first)) {
    if (!body.is_data(row)) continue;
    // Some writers leave out a row's last separators where its last cells are empty.
    if (++widths[row.cells.size()] == 2 && !layout.separator.is_aligned())
      layout.least_width = std::min(layout.least_width, row.cells.size());
    if (row.cells.size() == body.width) reach = std::max(reach, row.reach());
    if (layout.columns[0].cells.size() == sample_rows(body.width)) continue;
    for (std::size_t j = 0; j < body.width; ++j) layout.columns[j].cells.emplace_back(row.at(j));
  }
  for (SampleColumn& column : layout.columns) column.settle_kind();

  std::vector<Row> header = header_rows(std::span(rows).first(first), body.width);
  if (layout.separator.is_aligned()) rejoin_names(header, head, body.width, name);
  if (!header.empty()) name_columns(layout, std::move(header), body, reach);
  if (!layout.has_header) layout.description += ", no header";
  while (layout.columns.size() > std::max<std::size_t>(reach, 1) && layout.columns.back().name.empty())
    layout.columns.pop_back();
  layout.least_width = std::min(layout.least_width, layout.columns.size());
  return layout;
}

std::string Layout::label(std::size_t column) const {
  const std::string& given = columns[column].name;
  return given.empty() ? fmt::format("column {}", column + 1) : printable(given, 80);
}

std::string Layout::list(const std::vector<std::size_t>& some) const {
  constexpr std::size_t most_listed = 60;
  std::vector<std::string> labels;
  for (const std::size_t j : std::span(some).first(std::min(some.size(), most_listed))) {
    const SampleColumn& column = columns[j];
    const bool is_unique = std::ranges::count(columns, column.name, &SampleColumn::name) == 1;
    const std::string names = printable(fmt::format("{}", fmt::join(column.aliases, " ")), 80);
    const std::string hint = !names.empty() || column.cells.empty() ? names : quote(column.cells[0]);
    labels.push_back(is_unique && !column.name.empty() ? label(j) : fmt::format("{} ({})", j + 1, hint));
  }
  return fmt::format("{}{}", fmt::join(labels, ", "), some.size() > most_listed ? ", ..." : "");
}

std::string Layout::list() const {
  std::vector<std::size_t> all(columns.size());
  std::iota(all.begin(), all.end(), 0);
  return list(all);
}

std::size_t Layout::find(const std::string& wanted, std::string_view option) const {
  // A name comes before a position, for columns called 0, 1, 2 or by a maturity.
  if (!wanted.empty() && std::ranges::count(columns, wanted, &SampleColumn::name) == 1)
    return std::ranges::find(columns, wanted, &SampleColumn::name) - columns.begin();
  std::size_t position = 0;
  const char* end = wanted.data() + wanted.size();
  if (std::from_chars(wanted.data(), end, position).ptr == end && position >= 1 && position <= columns.size())
    return position - 1;
  using Spelling = std::string (*)(std::string_view);
  for (const Spelling spell : {+[](std::string_view text) { return std::string(text); }, lower_case, simple_name}) {
    const std::string spelled = spell(trimmed(wanted));
    const auto matches = [&](const std::string& alias) { return !spelled.empty() && spell(alias) == spelled; };
    std::vector<std::size_t> found;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      const auto& aliases = columns[j].aliases;
      if (std::ranges::any_of(aliases, matches) || matches(fmt::format("{}", fmt::join(aliases, " "))))
        found.push_back(j);
    }
    if (found.size() == 1) return found[0];
    require(found.empty(), "{} has several columns called {}: {}; give `{}` a position", name, quote(wanted),
            list(found), option);
  }
  std::vector<std::string> names;
  for (std::size_t j = 0; j < columns.size(); ++j) names.push_back(label(j));
  refuse("`{}` is {}, but the columns of {} are {}{}", option, quote(wanted), name, list(), suggestion(wanted, names));
}

}  // namespace levykit::io
