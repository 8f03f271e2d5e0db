#include "levykit/io/csv.hpp"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

std::string plain_text(const Value& value) {
  if (const auto* text = value.get_if<std::string>()) return *text;
  if (const auto* number = value.get_if<double>(); number != nullptr && std::isnan(*number)) return "";
  if (value.get_if<Value::List>() == nullptr && value.get_if<Value::Numbers>() == nullptr)
    return value.is_null() ? "" : value.brief();
  std::string items;
  for (const Value& item : value.as_list()) items += (items.empty() ? "" : " ") + plain_text(item);
  return items;
}

using Cells = std::vector<std::pair<std::string, std::string>>;

void flatten(const Value& value, const std::string& name, Cells& cells) {
  if (const auto* members = value.get_if<Value::Object>()) {
    for (const auto& [key, member] : *members)
      flatten(member, name.empty() ? key : key == "value" ? name : name + "_" + key, cells);
  } else {
    const bool is_number = value.get_if<double>() != nullptr || value.get_if<std::int64_t>() != nullptr;
    cells.emplace_back(name, is_number ? plain_text(value) : csv_cell(plain_text(value)));
  }
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(cell[first]) != std::string_view::npos)
    cell.insert(0, "'");
  if (cell.find_first_of(",;\"") == std::string::npos) return cell;
  std::string quoted(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
  csv_write(quoted.data(), quoted.size(), cell.data(), cell.size());
  return quoted;
}

std::string to_csv(const Value& rows, const Value& like) {
  std::vector<std::string> names;
  std::vector<Cells> table;
  const auto add_row = [&](const Value& row) {
    flatten(row, "", table.emplace_back());
    for (const auto& cell : table.back())
      if (std::ranges::find(names, cell.first) == names.end()) names.push_back(cell.first);
  };
  if (!like.is_null()) add_row(like);
  table.clear();
  for (const Value& row : rows.as_list()) add_row(row);

  std::string text;
  for (const std::string& name : names) text += csv_cell(name) + (&name == &names.back() ? '\n' : ',');
  for (const Cells& cells : table) {
    for (const std::string& name : names) {
      const auto cell = std::ranges::find(cells, name, &Cells::value_type::first);
      if (cell != cells.end()) text += cell->second;
      text += &name == &names.back() ? '\n' : ',';
    }
  }
  return text;
}

}  // namespace levykit::io
