#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace levykit::io {

/// Reads a finite number with no grouping or unit, and nothing after it.
bool parse_plain(std::string_view cell, double& number, char decimal = '.');

/// Whether a cell is a number in any of the forms that are read.
[[nodiscard]] bool is_number(std::string_view cell);

/// How the numbers of one column are written.
struct NumberForm {
  char decimal = '.';
  bool bare_groups = true;  ///< Whether "1,234", with no decimals after it, is taken as grouped.
  std::string unit;         ///< "%" divides by 100. A currency sign may be left off a row; other units may not.
  bool unit_required = false;

  /// False if `cell` is not a number in this form.
  bool parse(std::string_view cell, double& number) const {
    return (!unit_required && parse_plain(cell, number, decimal)) || parse_dressed(cell, number);
  }
  [[nodiscard]] std::string description() const;

 private:
  bool parse_dressed(std::string_view cell, double& number) const;
};

/// Gathers what the cells of a column say about its form.
class NumberSurvey {
 public:
  void see(std::string_view cell);

  /// The decimal mark, if some cell can be read with only one of the two.
  [[nodiscard]] std::optional<char> decimal() const;
  /// The first cell that means one thing with a decimal point and another with a comma; empty if there is none.
  [[nodiscard]] const std::string& doubtful_cell() const { return doubtful_cell_; }
  /// Whether doubtful cells are mixed with whole numbers, as "987" and "1.234" are where points group thousands.
  [[nodiscard]] bool looks_grouped() const { return doubtful_ > 0 && whole_ > 0 && doubtful_ + whole_ >= 30; }
  [[nodiscard]] bool saw_numbers() const { return !units_.empty(); }
  [[nodiscard]] NumberForm form(char decimal) const;

 private:
  std::size_t point_ = 0;
  std::size_t comma_ = 0;
  std::size_t doubtful_ = 0;
  std::size_t whole_ = 0;
  std::size_t grouped_ = 0;
  std::string doubtful_cell_;
  std::map<std::string, std::size_t, std::less<>> units_;
};

}  // namespace levykit::io
