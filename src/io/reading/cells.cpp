#include "io/reading/cells.hpp"

#include "levykit/io/printable.hpp"

namespace levykit::io {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& byte : lower)
    if (is_letter(byte)) byte |= 0x20;
  return lower;
}

std::string simple_name(std::string_view name) {
  std::string simple = lower_case(name.substr(0, name.find_first_of("([", 1)));
  std::erase_if(simple, [](char byte) { return is_ascii(byte) && !is_letter(byte) && !is_digit(byte); });
  return simple;
}

bool names_a_time(std::string_view name) {
  if (is_one_of(simple_name(name), {"t", "times", "dates", "day", "month", "period", "data", "tradedate", "opentime",
                                    "closetime", "datadate", "caldt", "yyyymmdd", "dtyyyymmdd"}))
    return true;
  for (std::size_t begin = 0, end = 1; begin < name.size(); begin = end++) {
    if (!is_letter(name[begin])) continue;
    const auto starts_word = [&](std::size_t at) { return name[at] <= 'Z' && name[at - 1] >= 'a'; };
    while (end < name.size() && is_letter(name[end]) && !starts_word(end)) ++end;
    if (is_one_of(lower_case(name.substr(begin, end - begin)),
                  {"date", "time", "datetime", "timestamp", "stamp", "epoch", "unix", "unixtime", "ts", "dt", "datum",
                   "zeit", "uhrzeit", "fecha", "hora", "heure"}))
      return true;
  }
  return false;
}

bool is_missing(std::string_view cell) {
  cell = trimmed(cell);
  if (cell.empty()) return true;
  if (is_digit(cell.back()) || cell.size() > 24) return false;
  const std::string mark = lower_case(cell);
  return mark.starts_with("#n/a") ||
         is_one_of(mark, {"na",      "n/a",     "n.a.",  "nan",    "-nan",  "nat", "null", "none",  "nil", "nd", "<na>",
                          "missing", "\\n",     ".",     "..",     "...",   "-",   "--",   "---",   "–",   "—",  "?",
                          "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#nv", ":",    "#null!"});
}

std::string quote(std::string_view cell) { return '"' + printable(trimmed(cell), 48) + '"'; }

}  // namespace levykit::io
