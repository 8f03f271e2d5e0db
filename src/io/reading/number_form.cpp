#include "io/reading/number_form.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "io/reading/cells.hpp"
#include "levykit/io/printable.hpp"

namespace levykit::io {
namespace {

constexpr std::array<std::string_view, 18> currency_signs{"$", "€",  "£",  "¥",   "₹",   "₩",   "₽",  "₺",  "₪",
                                                          "₿", "￥", "R$", "US$", "HK$", "NZ$", "A$", "C$", "S$"};

/// A cell taken apart.
struct Dressed {
  std::string_view digits;
  std::string_view unit;
  bool negative = false;
};

std::string_view take_leading_unit(std::string_view& text) {
  for (const std::string_view sign : currency_signs)
    if (take(text, sign)) return sign;
  const std::string_view code = text.substr(0, 3);
  if (text.size() < 5 || text[3] != ' ' || !std::ranges::all_of(code, [](char c) { return c >= 'A' && c <= 'Z'; }))
    return {};
  text.remove_prefix(3);
  return code;
}

std::string_view take_trailing_unit(std::string_view& text) {
  const std::size_t end = text.find_last_of("0123456789") + 1;
  const std::string_view unit = trimmed(text.substr(end));
  // Letters that touch the digits may be a multiplier, as in 1.2M, or a slip.
  const bool is_word = unit.size() < text.size() - end && unit.size() <= 8 &&
                       std::ranges::all_of(unit, [](char c) { return is_letter(c) || !is_ascii(c) || c == '/'; });
  if (unit != "%" && !is_word && std::ranges::find(currency_signs, unit) == currency_signs.end()) return {};
  text = text.substr(0, end);
  return unit;
}

Dressed undress(std::string_view text) {
  Dressed parts;
  text = trimmed(text);
  if (take(text, "=\"")) take_last(text, "\"");
  const auto take_sign = [&] {
    text = trimmed(text);
    const bool bracketed = text.ends_with(')') && take(text, "(") && take_last(text, ")");
    parts.negative = bracketed || take(text, "-") || take(text, "−") || take(text, "–") || take_last(text, "-");
    return parts.negative || take(text, "+");
  };
  const bool has_sign = take_sign();
  parts.unit = take_leading_unit(text);
  if (parts.unit.empty()) parts.unit = take_trailing_unit(text);
  if (!has_sign) take_sign();
  parts.digits = trimmed(text);
  return parts;
}

bool take_group_mark(std::string_view& text, char decimal) {
  return take(text, decimal == '.' ? "," : ".") || take(text, " ") || take(text, "'") || take(text, "\u00A0") ||
         take(text, "\u202F") || take(text, "’");
}

/// An unsigned number whose whole part may be in groups of three, or of two before the last as in India.
std::optional<double> ungrouped(std::string_view text, char decimal, int exponent = 0) {
  if (text.empty() || text.size() > 64 || !(is_digit(text[0]) || text[0] == decimal)) return std::nullopt;
  std::string plain;
  for (bool first = true;; first = false) {
    const std::size_t size = std::ranges::find_if_not(text, is_digit) - text.begin();
    plain += text.substr(0, size);
    text.remove_prefix(size);
    const bool last = !take_group_mark(text, decimal);
    const bool fits = first ? last || (size >= 1 && size <= 3 && plain[0] != '0')
                            : size == 3 || (size == 2 && !last && decimal == '.');
    if (!fits) return std::nullopt;
    if (last) break;
  }
  plain += text;
  double number = 0;
  if (!parse_plain(plain, number, decimal)) return std::nullopt;
  // Moving the point in the text rounds once, so 1.1% is exactly what 0.011 would be.
  if (exponent != 0 && !parse_plain(plain + "e" + std::to_string(exponent), number, decimal))
    number *= std::pow(10, exponent);
  return number;
}

}  // namespace

[[gnu::flatten]] bool parse_plain(std::string_view cell, double& number, char decimal) {
  const char* begin = cell.data();
  const char* end = begin + cell.size();
  const auto parsed = fast_float::from_chars_advanced(
      begin, end, number, fast_float::parse_options(fast_float::chars_format::general, decimal));
  return parsed.ptr == end && parsed.ec == std::errc{} && std::isfinite(number);
}

bool is_number(std::string_view cell) {
  if (double number = 0; parse_plain(cell, number)) return true;
  const std::string_view digits = undress(cell).digits;
  return ungrouped(digits, '.') || ungrouped(digits, ',');
}

bool NumberForm::parse_dressed(std::string_view cell, double& number) const {
  const Dressed parts = undress(cell);
  const auto size = ungrouped(parts.digits, decimal, parts.unit == "%" ? -2 : 0);
  if (!size || (parts.unit != unit && (!parts.unit.empty() || (unit_required && *size != 0)))) return false;
  if (!bare_groups && ungrouped(parts.digits, decimal == '.' ? ',' : '.').value_or(*size) != *size) {
    if (parts.digits.find(decimal) == std::string_view::npos) return false;
  }
  number = parts.negative ? -*size : *size;
  return true;
}

std::string NumberForm::description() const {
  const std::string mark = decimal == ',' ? "decimal comma" : "decimal point";
  return unit.empty() ? mark : mark + (unit == "%" ? ", percentages as fractions" : ", in " + printable(unit));
}

void NumberSurvey::see(std::string_view cell) {
  const Dressed parts = undress(cell);
  const auto with_point = ungrouped(parts.digits, '.');
  const auto with_comma = ungrouped(parts.digits, ',');
  if (!with_point && !with_comma) return;
  ++units_[std::string(parts.unit)];
  ++(!with_comma ? point_ : !with_point ? comma_ : *with_point == *with_comma ? whole_ : doubtful_);
  if (doubtful_ == 1 && doubtful_cell_.empty()) doubtful_cell_ = cell;
  if (double number = 0; !parse_plain(parts.digits, number) && !parse_plain(parts.digits, number, ',')) ++grouped_;
}

std::optional<char> NumberSurvey::decimal() const {
  if (point_ + comma_ == 0) return std::nullopt;
  return point_ >= comma_ ? '.' : ',';
}

NumberForm NumberSurvey::form(char decimal) const {
  NumberForm form;
  form.decimal = decimal;
  form.bare_groups = grouped_ > 0 || whole_ + doubtful_ >= point_ + comma_;
  std::size_t most = 0;
  for (const auto& [unit, count] : units_) {
    const bool is_sign = std::ranges::find(currency_signs, unit) != currency_signs.end();
    if (count <= most && !(is_sign && form.unit.empty())) continue;
    most = count;
    form.unit = unit;
    form.unit_required = !unit.empty() && !is_sign;
  }
  return form;
}

}  // namespace levykit::io
