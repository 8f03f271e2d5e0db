#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "levykit/core/convert.hpp"
#include "levykit/core/version.hpp"
#include "levykit/io/json.hpp"
#include "levykit/io/printable.hpp"
#include "levykit/report/page.hpp"
#include "report/page/assets.hpp"

namespace levykit {
namespace {

// With these a page stays under 1 MB whatever it is about.
constexpr std::size_t longest_text = 8000;
constexpr std::size_t most_rows = 100;
constexpr std::size_t most_warnings = 30;
constexpr std::size_t most_points = 24'000;

std::string escaped(std::string_view text) {
  std::string html;
  for (const char byte : io::printable(text, longest_text))
    html += byte == '&'   ? "&amp;"
            : byte == '<' ? "&lt;"
            : byte == '>' ? "&gt;"
            : byte == '"' ? "&quot;"
                          : std::string(1, byte);
  return html;
}

std::string element(std::string_view tag, std::string_view text, std::string_view attributes = "") {
  return text.empty() ? "" : fmt::format("<{0}{1}>{2}</{0}>\n", tag, attributes, escaped(text));
}

/// Messages write options in backticks.
std::string with_code(std::string_view text) {
  std::string html = escaped(text);
  for (std::size_t open = 0, close = 0;
       (open = html.find('`')) != std::string::npos && (close = html.find('`', open + 1)) != std::string::npos;)
    html.replace(close, 1, "</code>").replace(open, 1, "<code>");
  return html;
}

std::string preformatted(std::string_view text) {
  std::string html;
  for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(text.size(), end + 1)))
    html += escaped(text.substr(0, end = std::min(text.find('\n'), text.size()))) + "\n";
  return html.empty() ? "" : "<pre>" + html + "</pre>\n";
}

std::string table_html(const PageTable& table) {
  const auto is_number = [](const std::string& cell) {
    const std::size_t first = cell.find_first_not_of("+-<> ");
    const bool is_date = cell.size() >= 10 && cell[4] == '-' && cell[7] == '-';
    return cell.empty() || cell == "n/a" || cell == "infinity" ||
           (first != std::string::npos && std::isdigit(static_cast<unsigned char>(cell[first])) != 0 && !is_date &&
            cell.size() < 40);
  };
  const auto is_numeric = [&](std::size_t j) {
    return j > 0 && !table.heading.empty() &&
           std::ranges::all_of(table.rows, [&](auto& row) { return j >= row.size() || is_number(row[j]); });
  };
  std::string html = "<table>";
  if (!table.heading.empty()) html += "<thead><tr>";
  for (std::size_t j = 0; j < table.heading.size(); ++j)
    html += fmt::format("<th{}>{}</th>", is_numeric(j) ? " class=\"number\"" : "", escaped(table.heading[j]));
  html += table.heading.empty() ? "<tbody>" : "</tr></thead><tbody>";
  for (const auto& row : std::span(table.rows).first(std::min(table.rows.size(), most_rows))) {
    html += "<tr>";
    for (std::size_t j = 0; j < row.size(); ++j) {
      const char* tag = j == 0 && table.heading.empty() ? "th" : "td";
      const char* kind = is_numeric(j) ? " class=\"number short\"" : row[j].size() <= 24 ? " class=\"short\"" : "";
      html += fmt::format("<{0}{1}>{2}</{0}>", tag, kind, with_code(row[j]));
    }
    html += "</tr>\n";
  }
  const std::string cut = table.rows.size() > most_rows
                              ? fmt::format("The first {} of {} rows.", most_rows, table.rows.size())
                              : table.note;
  return fmt::format("{}<div class=\"scroll\">{}</tbody></table></div>{}", element("h3", table.title), html,
                     element("p", cut, " class=\"note\""));
}

bool is_wide(const PageTable& table) {
  const auto width = [](const std::vector<std::string>& row) {
    return fmt::formatted_size("{}", fmt::join(row, "   "));
  };
  return table.heading.size() > 4 || std::ranges::any_of(table.rows, [&](auto& row) { return width(row) > 64; });
}

std::string figure_html(const Figure& figure) {
  std::string legend;
  std::vector<Curve> curves = figure.curves;
  std::ranges::stable_partition(curves, [](const Curve& curve) { return curve.style != Curve::Style::shade; });
  for (const Curve& curve : curves)
    if (!curve.label.empty())
      legend += fmt::format(R"(<span><i class="{}" style="color:{}"></i>{}</span>)", name_of(curve.style),
                            escaped(curve.colour), escaped(curve.label));
  return fmt::format(
      R"(<figure><figcaption>{0}</figcaption><div class="plot{1}"><canvas role="img" aria-label="{0}"></canvas></div>)"
      R"(<div class="legend">{2}</div></figure>)",
      escaped(figure.title), figure.wide || !figure.y.categories.empty() ? " low" : "", legend);
}

std::string section_html(const Section& section) {
  std::vector<std::pair<std::string, bool>> items;
  for (const Figure& figure : section.figures) items.emplace_back(figure_html(figure), figure.wide);
  for (const PageTable& table : section.tables)
    if (!table.rows.empty()) items.emplace_back(table_html(table), is_wide(table));
  // Narrow items go in pairs; one with no partner takes the row.
  std::string panels;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const bool pairs = !items[i].second && i + 1 < items.size() && !items[i + 1].second;
    panels += fmt::format("<div{}>{}</div>\n",
                          pairs             ? ""
                          : items[i].second ? " class=\"wide\""
                                            : " class=\"wide alone\"",
                          items[i].first);
    if (pairs) panels += "<div>" + items[++i].first + "</div>\n";
  }
  if (!panels.empty()) panels = "<div class=\"panels\">" + panels + "</div>";
  const std::string text = section.text.empty() ? "" : "<p>" + with_code(section.text) + "</p>\n";
  if (text.empty() && panels.empty() && section.preformatted.empty()) return "";
  return "<section>" + element("h2", section.title) + text + panels + preformatted(section.preformatted) +
         "</section>\n";
}

std::string warnings_html(const Page& page) {
  std::string html;
  for (const Warning& warning : std::span(page.warnings).first(std::min(page.warnings.size(), most_warnings)))
    html += "<p class=\"warning\"><b>Warning:</b> " + with_code(warning.message) + "</p>\n";
  return html;
}

/// Keeps every `stride`th number, to the digits that a picture of their range can show.
void shorten(std::vector<double>& numbers, std::size_t stride, int digits) {
  std::vector<double> kept;
  for (std::size_t i = 0; i < numbers.size(); i += numbers.size() > 100 ? stride : 1)
    kept.push_back(std::isfinite(numbers[i]) ? Value{fmt::format("{:.{}g}", numbers[i], digits)}.as_number("")
                                             : numbers[i]);
  numbers = std::move(kept);
}

std::string figures_json(std::vector<Figure> figures) {
  std::size_t points = 0;
  for (const Figure& figure : figures)
    for (const Curve& curve : figure.curves) points += curve.x.size();
  for (Figure& figure : figures) {
    for (Curve& curve : figure.curves) {
      shorten(curve.x, 1 + points / most_points, figure.x.scale == Axis::Scale::log ? 5 : 11);
      for (auto* numbers : {&curve.y, &curve.upper}) shorten(*numbers, 1 + points / most_points, 6);
    }
  }
  std::string json;
  bool is_indent = false;
  for (const char byte : io::to_json(to_value(figures))) {
    is_indent = byte == '\n' || (is_indent && byte == ' ');
    // No text may end the script element that holds this.
    if (!is_indent) json += byte == '<' ? "\\u003c" : std::string(1, byte);
  }
  return json;
}

}  // namespace

std::vector<Figure> Page::figures() const {
  std::vector<Figure> all;
  for (const Section& section : sections) all.insert(all.end(), section.figures.begin(), section.figures.end());
  return all;
}

Page plain_page(std::string title, std::string summary) {
  return {.title = std::move(title), .sections = {{.preformatted = std::move(summary)}}};
}

std::string to_html(const Page& page) {
  std::string body = element("h1", page.title) + element("p", page.subtitle, " class=\"subtitle\"") +
                     element("p", page.answer, " class=\"answer\"");
  if (!page.headlines.empty()) body += "<div class=\"headlines\">";
  for (const Headline& headline : page.headlines)
    body += fmt::format("<div>{}{}{}</div>", element("span", headline.label), element("b", headline.value),
                        element("span", headline.note, " class=\"note\""));
  if (!page.headlines.empty()) body += "</div>\n";
  body += warnings_html(page);
  for (const Section& section : page.sections) body += section_html(section);
  if (!page.command.empty())
    body += "<section><h2>To reproduce this</h2>" + element("pre", page.command, " class=\"command\"") + "</section>\n";
  body += element("footer", fmt::format("Made by levykit {}", version()));
  if (const std::vector<Figure> figures = page.figures(); !figures.empty())
    body += fmt::format(
        "<script type=\"application/json\" id=\"figures\">{}</script>\n<script>{}</script>\n<script>{}</script>\n",
        figures_json(figures), report::assets::chart_js, report::assets::script);
  return fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
      "'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "<link rel=\"icon\" href=\"data:,\">\n{}<style>\n{}</style>\n</head>\n<body>\n{}</body>\n</html>\n",
      element("title", page.title), report::assets::style, body);
}

std::string to_html_fragment(const Page& page) {
  PageTable headlines;
  for (const Headline& headline : page.headlines)
    headlines.rows.push_back({headline.label, headline.value, headline.note});
  std::string html = element("h3", page.title) + element("p", page.answer, " style=\"max-width:50em\"");
  if (!headlines.rows.empty()) html += table_html(headlines);
  html += warnings_html(page);
  const auto first =
      std::ranges::find_if(page.sections, [](const Section& section) { return !section.tables.empty(); });
  if (first != page.sections.end())
    for (const PageTable& table : first->tables)
      if (!table.rows.empty()) html += table_html(table);
  // These classes keep a notebook from reading dollar signs as mathematics.
  return "<div class=\"tex2jax_ignore mathjax_ignore\">" + html + "</div>";
}

}  // namespace levykit
