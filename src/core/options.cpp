#include "levykit/core/options.hpp"

#include <algorithm>
#include <numeric>

#include "core/require.hpp"

namespace levykit {
namespace {

std::size_t edit_distance(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != other[j - 1])}));
  }
  return row.back();
}

}  // namespace

std::string flag_of(std::string_view name) {
  std::string flag = "--" + std::string(name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string suggestion(std::string_view typed, std::span<const std::string> names) {
  const auto nearest =
      std::ranges::min_element(names, {}, [&](const auto& name) { return edit_distance(typed, name); });
  if (nearest == names.end() || edit_distance(typed, *nearest) > std::min<std::size_t>(2, typed.size() / 2)) return "";
  return fmt::format("; did you mean {}?", *nearest);
}

void set_option(std::span<const Option> options, std::string_view name, const Value& value) {
  const auto option = std::ranges::find(options, name, &Option::name);
  if (option != options.end()) return option->set(value);
  std::vector<std::string> names;
  for (const Option& known : options) names.push_back(known.name);
  refuse("there is no option {}{}", name, suggestion(name, names));
}

}  // namespace levykit
