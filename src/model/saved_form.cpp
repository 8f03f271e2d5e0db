#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/require.hpp"
#include "model/listed_measures.hpp"
#include "model/terms.hpp"

// Models to and from their saved and inline forms.
namespace levykit {
namespace {

constexpr std::size_t most_terms = 1000;

/// In the family's own order.
Value::Object saved_parameters(const Model::Term& term) {
  Value::Object members;
  if (const auto* listed = dynamic_cast<const model::ListedMeasure*>(term.measure.get())) {
    members = listed->lists();
  } else {
    for (const std::string& name : std::ranges::find(families(), term.family, &Family::name)->parameters)
      members.emplace_back(name, Value{term.parameters.at(name)});
    if (term.parameters.contains("sign")) members.emplace_back("sign", Value{term.parameters.at("sign")});
  }
  members.emplace_back("sigma", Value{term.sigma});
  members.emplace_back("drift", Value{term.drift()});
  return members;
}

Value saved(const std::string& family, Value::Object parameters) {
  return {
      Value::Object{{"format", {model::model_format}}, {"family", {family}}, {"parameters", {std::move(parameters)}}}};
}

void check_names(const std::string& family, const Value& parameters, const std::vector<std::string>& names) {
  for (const auto& [name, value] : parameters.as_object(family + ": parameters"))
    require(std::ranges::count(names, name) > 0, "{} has no parameter \"{}\" (it takes {})", family, name,
            fmt::join(names, ", "));
}

std::shared_ptr<const model::Measure> read_lists(const std::string& family, const Value& parameters) {
  if (family == "listed") {
    check_names(family, parameters, {"sizes", "rates", "sigma", "drift"});
    return model::atom_measure(parameters.at("sizes", family).as_numbers("listed: sizes"),
                               parameters.at("rates", family).as_numbers("listed: rates"));
  }
  check_names(family, parameters, {"down", "up", "sigma", "drift"});
  return family == "tabulated" ? model::read_tabulated_measure(parameters) : model::read_sampled_measure(parameters);
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\n");
  return first == std::string_view::npos ? ""
                                         : std::string(text.substr(first, text.find_last_not_of(" \t\n") - first + 1));
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && text[at] != separator) continue;
    // A plus before a digit is the sign of a number or of its exponent.
    if (separator == '+' && at + 1 < text.size() &&
        (std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0 || text[at + 1] == '.'))
      continue;
    parts.push_back(trimmed(text.substr(begin, at - begin)));
    begin = at + 1;
  }
  return parts;
}

Value parse_term(std::string_view text) {
  const std::size_t colon = std::min(text.find(':'), text.size());
  std::string family = trimmed(text.substr(0, colon));
  std::ranges::transform(family, family.begin(), [](unsigned char letter) { return std::tolower(letter); });
  Value::Object parameters;
  for (const std::string& pair : split(text.substr(std::min(colon + 1, text.size())), ',')) {
    if (pair.empty()) continue;
    const std::vector<std::string> sides = split(pair, '=');
    require(sides.size() == 2, "{}: \"{}\" must be written name=number, as in nig:alpha=60,beta=-5,delta=2", family,
            pair);
    require(std::ranges::count(parameters, sides[0], &Value::Member::key) == 0, "{}: {} is given twice", family,
            sides[0]);
    Value::List items;
    if (family == "listed" && (sides[0] == "sizes" || sides[0] == "rates"))
      for (const std::string& item : split(sides[1], ';')) items.push_back({item});
    parameters.emplace_back(sides[0], items.empty() ? Value{sides[1]} : Value{std::move(items)});
  }
  return saved(family, std::move(parameters));
}

std::string describe(const Model::Term& term) {
  constexpr std::size_t longest_list = 12;
  const bool writable =
      term.family != "tabulated" && term.family != "density" && term.measure->atoms().size() <= longest_list;
  if (!writable)
    return fmt::format("{} jumps, with sigma {:.4g} and drift {:.4g}",
                       term.family == "density" ? "a given density of" : term.family, term.sigma, term.drift());
  const bool default_drift =
      model::make_term(term.family, term.parameters, term.measure, 0, {}).drift() == term.drift();
  std::vector<std::string> pairs;
  for (const auto& [name, value] : saved_parameters(term))
    if (!(name == "sigma" && term.sigma == 0) && !(name == "drift" && default_drift))
      pairs.push_back(fmt::format("{}={}", name, fmt::join(value.as_numbers(name), ";")));
  return fmt::format("{}:{}", term.family, fmt::join(pairs, ","));
}

}  // namespace

void model::check_format(const Value& saved) {
  const Value* format = saved.find("format");
  if (format == nullptr) return;
  const std::int64_t version = format->as_integer("the model's format", 1, INT64_MAX);
  require(version <= model_format, "the model has format {}, and this levykit reads up to {}; upgrade it", version,
          model_format);
}

Value Model::to_value() const {
  if (parts().size() == 1) return saved(family(), saved_parameters(parts().front()));
  Value::List terms;
  for (const Term& term : parts()) terms.push_back(saved(term.family, saved_parameters(term)));
  return saved("sum", {{"terms", {std::move(terms)}}});
}

Model Model::from_value(const Value& value) {
  if (const auto* text = value.get_if<std::string>()) return parse(*text);
  model::check_format(value);
  const std::string family = value.at("family", "the model").as_text("the model's family");
  require(family != "vector", "the model is a vector process, and this needs a real one");
  const Value& parameters = value.at("parameters", "the model");
  if (family == "sum") {
    check_names(family, parameters, {"terms"});
    std::vector<Term> terms;
    for (const Value& saved_term : parameters.at("terms", family).as_list()) {
      const Model term = from_value(saved_term);
      terms.insert(terms.end(), term.parts().begin(), term.parts().end());
      require(terms.size() <= most_terms, "a sum may have at most {} terms", most_terms);
    }
    return terms.empty() ? Model() : Model(std::move(terms));
  }
  const bool has_lists = family == "listed" || family == "tabulated" || family == "density";
  Parameters numbers;
  for (const auto& [name, number] : parameters.as_object(family + ": parameters")) {
    const bool is_common = name == "sigma" || name == "drift";
    if (is_common ? !number.is_null() : !has_lists) numbers[name] = number.as_number(family + ": " + name);
  }
  if (!has_lists) return {family, numbers};
  return Model({model::make_term(family, {}, read_lists(family, parameters), numbers["sigma"],
                                 numbers.contains("drift") ? std::optional(numbers["drift"]) : std::nullopt)});
}

Model Model::parse(std::string_view text) {
  Value::List terms;
  for (const std::string& term : split(text, '+')) terms.push_back(parse_term(term));
  return from_value(saved("sum", {{"terms", {std::move(terms)}}}));
}

std::string Model::description() const {
  std::vector<std::string> terms;
  for (const Term& term : parts()) terms.push_back(describe(term));
  return fmt::format("{}", fmt::join(terms, " + "));
}

}  // namespace levykit
