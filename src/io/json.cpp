#include "levykit/io/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/require.hpp"

namespace levykit::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_nesting = 64;

struct ToJson {
  Json operator()(std::monostate /*null*/) const { return nullptr; }
  Json operator()(double number) const { return std::isinf(number) ? Json(number > 0 ? "inf" : "-inf") : Json(number); }
  Json operator()(const Value& value) const { return std::visit(*this, value.data); }
  Json operator()(const Value::Object& members) const {
    Json object = Json::object();
    for (const auto& [key, member] : members) object[key] = (*this)(member);
    return object;
  }
  template <class Item>
  Json operator()(const std::vector<Item>& items) const {
    Json array = Json::array();
    for (const Item& item : items) array.push_back((*this)(item));
    return array;
  }
  template <class Scalar>
  Json operator()(const Scalar& scalar) const {
    return scalar;
  }
};

Value from_json(const Json& json) {
  if (json.is_boolean()) return {json.get<bool>()};
  if (json.is_number_integer() && std::abs(json.get<double>()) < 0x1p63) return {json.get<std::int64_t>()};
  if (json.is_number()) return {json.get<double>()};
  if (json.is_string()) return {json.get<std::string>()};
  if (json.is_array()) {
    Value::List items;
    for (const Json& item : json) items.push_back(from_json(item));
    return {std::move(items)};
  }
  if (json.is_object()) {
    Value::Object members;
    for (const auto& [key, member] : json.items()) members.emplace_back(key, from_json(member));
    return {std::move(members)};
  }
  return {};
}

}  // namespace

std::string to_json(const Value& value) {
  return ToJson{}(value).dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Value parse_json(std::string_view text, std::string_view name) {
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*parsed*/) {
    require(depth <= deepest_nesting, "{}: JSON is nested more than {} deep", name, deepest_nesting);
    return true;
  };
  try {
    return from_json(Json::parse(text, limit_depth));
  } catch (const Json::exception& error) {
    refuse("{} is not valid JSON: {}", name, error.what());
  }
}

}  // namespace levykit::io
