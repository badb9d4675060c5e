// Value::from_json and Value::to_json.

#include <cmath>
#include <map>
#include <utility>

#include "fauxlet/cel/value.hpp"
#include "fauxlet/core/text.hpp"
#include "src/cel/values/contents.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

class JsonMapping final : public Mapping {
 public:
  JsonMapping(Json json, Type type) : json_(std::move(json)), type_(std::move(type)) {}

  std::optional<Value> find(const Value& key) const override {
    if (!key.is(Value::Kind::String)) return std::nullopt;
    const auto [member, type] = locate(key.text());
    if (member == nullptr) return std::nullopt;
    const auto [converted, is_new] = converted_.try_emplace(key.text());
    if (is_new) converted->second = Value::from_json(*member, type);
    return converted->second;
  }
  std::size_t size() const override { return is_object() ? keys().size() : json_.size(); }
  std::vector<Value> keys() const override {
    std::vector<Value> all;
    if (is_object()) {
      for (const Type::Field& field : type_.fields()) {
        if (locate(field.name).first != nullptr) all.push_back(Value::of_string(field.name));
      }
    } else {
      for (const Json::Member& member : json_.members()) all.push_back(Value::of_string(member.key));
    }
    return all;
  }

 private:
  bool is_object() const { return type_.kind() == Type::Kind::Object; }

  std::pair<const Json*, Type> locate(const std::string& name) const {
    if (!is_object()) return {json_.find(name), type_.kind() == Type::Kind::Map ? type_.parameters()[1] : Type()};
    const Type::Field* field = type_.field(name);
    if (field == nullptr) return {nullptr, Type()};
    const Json& member = json_[field->json_key.empty() ? name : field->json_key];
    return {member.is_null() ? nullptr : &member, field->type};
  }

  Json json_;
  Type type_;
  mutable std::map<std::string, Value> converted_;
};

Value from_json_string(const std::string& text, const Type& type) {
  constexpr std::size_t kDateLength = 10;
  switch (type.kind()) {
    case Type::Kind::Duration:
      return read_duration(text);
    case Type::Kind::Timestamp:
      return read_timestamp(text.size() == kDateLength ? text + "T00:00:00Z" : text);
    case Type::Kind::Bytes: {
      const auto bytes = decode_base64(text);
      return bytes ? Value::of_bytes(*bytes) : Value::of_error("Invalid byte formatted string " + text);
    }
    default:
      return Value::of_string(text);
  }
}

Result<Json> list_to_json(const std::vector<Value>& items) {
  Json list = Json::list();
  for (const Value& item : items) {
    Result<Json> converted = item.to_json();
    if (!converted) return converted;
    list.push(*std::move(converted));
  }
  return list;
}

Result<Json> mapping_to_json(const Mapping& mapping) {
  std::vector<Json::Member> members;
  for (const Value& key : mapping.keys()) {
    if (!key.is(Value::Kind::String)) return Error{"a JSON object's keys are strings, not " + key.type_name()};
    Result<Json> converted = mapping.find(key).value().to_json();
    if (!converted) return converted;
    members.push_back({key.text(), *std::move(converted)});
  }
  return Json::map_from(std::move(members));
}

}  // namespace

Value Value::from_json(const Json& json, const Type& type) {
  if (type.kind() == Type::Kind::Optional)
    return json.is_null() ? none() : of_optional(from_json(json, type.parameters()[0]));
  switch (json.type()) {
    case Json::Type::Null:
      return {};
    case Json::Type::Bool:
      return of_bool(json.boolean());
    case Json::Type::Int:
      return type.kind() == Type::Kind::Double ? of_double(json.number()) : of_int(json.integer());
    case Json::Type::Double:
      return of_double(json.number());
    case Json::Type::String:
      return from_json_string(json.str(), type);
    case Json::Type::Map:
      return of_mapping(std::make_shared<JsonMapping>(json, type));
    case Json::Type::List:
      break;
  }
  const Type item_type = type.kind() == Type::Kind::List ? type.parameters()[0] : Type();
  std::vector<Value> items;
  items.reserve(json.size());
  for (const Json& item : json.items()) items.push_back(from_json(item, item_type));
  return of_list(std::move(items));
}

Result<Json> Value::to_json() const {
  switch (kind_) {
    case Kind::Null:
      return Json();
    case Kind::Bool:
      return Json(is_true());
    case Kind::Int:
      return Json(integer());
    case Kind::Uint:
      return integer() >= 0 ? Json(integer()) : Json(static_cast<double>(unsigned_integer()));
    case Kind::Double:
      return std::isfinite(real()) ? Json(real()) : Json(spell(*this));
    case Kind::Bytes:
      return Json(encode_base64(text()));
    case Kind::List:
      return list_to_json(items());
    case Kind::Map:
      return mapping_to_json(mapping());
    case Kind::Optional:
      return present() != nullptr ? present()->to_json() : Json();
    case Kind::Error:
      return Error{text()};
    default:
      return Json(spell(*this));
  }
}

}  // namespace fauxlet::cel
