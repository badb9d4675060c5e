#include "sim/input/shape.hpp"

#include "sim/input/references.hpp"

namespace fauxlet::sim {

using SchemaType = fakes::apiserver::Schema::Type;

Shape Shape::of_openapi(Json schema, bool is_object) {
  Shape shape;
  shape.openapi_ = std::move(schema);
  shape.is_object_ = is_object;
  return shape;
}

Shape::Form Shape::form() const {
  if (builtin_ == nullptr) {
    const std::pair<std::string_view, Form> forms[] = {{"object", Form::Map},    {"array", Form::List},
                                                       {"string", Form::String}, {"integer", Form::Number},
                                                       {"number", Form::Number}, {"boolean", Form::Bool}};
    for (const auto& [type, form] : forms) {
      if (openapi_["type"] == type) return form;
    }
    return Form::Any;
  }
  switch (builtin_->type) {
    case SchemaType::Any:
      return Form::Any;
    case SchemaType::Struct:
    case SchemaType::Map:
      return Form::Map;
    case SchemaType::List:
      return Form::List;
    case SchemaType::Bool:
      return Form::Bool;
    case SchemaType::Int32:
    case SchemaType::Int64:
    case SchemaType::Number:
      return Form::Number;
    case SchemaType::Quantity:
      return Form::Quantity;
    case SchemaType::IntOrString:
      return Form::IntOrString;
    default:
      return Form::String;
  }
}

bool Shape::may_be(Json::Type type) const {
  const Form own = form();
  if (type == Json::Type::Map) return own == Form::Any || own == Form::Map;
  if (type == Json::Type::List) return own == Form::Any || own == Form::List;
  return type != Json::Type::String ||
         (own != Form::Map && own != Form::List && own != Form::Number && own != Form::Bool);
}

Shape Shape::member(const std::string& key, const Field& where) const {
  if (builtin_ != nullptr) {
    const fakes::apiserver::Schema* found = builtin_->member(key);
    if (found == nullptr) where.fail_as_unknown_key(builtin_->field_names());
    return Shape(found);
  }
  if (is_object_ && (key == "apiVersion" || key == "kind" || key == "metadata")) {
    return Shape(fakes::apiserver::builtin_schema("v1", "ConfigMap")->member(key));
  }
  const Json& properties = openapi_["properties"];
  if (properties.has(key))
    return of_openapi(properties[key], properties[key]["x-kubernetes-embedded-resource"].boolean());
  if (openapi_.has("additionalProperties")) return of_openapi(openapi_["additionalProperties"], false);
  if (form() == Form::Any || openapi_["x-kubernetes-preserve-unknown-fields"].boolean()) return {};

  std::vector<std::string> known;
  if (is_object_) known = {"apiVersion", "kind", "metadata"};
  for (const Json::Member& property : properties.members()) known.push_back(property.key);
  where.fail_as_unknown_key(known);
}

Shape Shape::item(const Field& where) const {
  if (form() != Form::Any && form() != Form::List) where.fail("this matches only a list, and no list stands here");
  return builtin_ != nullptr ? Shape(builtin_->list_item()) : of_openapi(openapi_["items"], false);
}

void Shape::admit(const Field& value, Side side) const {
  const Json& json = value.json();
  // In a pattern, [] also stands for a missing key of any type.
  const bool stands_for_none = json.is_null() || (side == Side::Stored && json.is_list() && json.empty());
  if (stands_for_none || (json.is_string() && has_references(json))) return;
  const auto require = [&value](bool fits, std::string_view wanted) {
    if (!fits) value.fail_type(wanted);
  };
  switch (form()) {
    case Form::Any:
      return;
    case Form::Map:
      return require(json.is_map(), "a map");
    case Form::List:
      return require(json.is_list(), "a list");
    case Form::Number:
      return require(json.is_number(), "a number");
    case Form::Bool:
      return require(json.is_bool(), "true or false");
    case Form::IntOrString:
      return require(json.is_int() || json.is_string(), "a whole number or a string");
    case Form::Quantity:
      return require(json.is_string() || (side == Side::Sent && json.is_number()), "a string");
    case Form::String:
      require(json.is_string(), "a string");
      if (side == Side::Stored && openapi_.has("enum")) value.one_of(openapi_["enum"].strings());
  }
}

void check_manifest(const Field& manifest, const Shape& shape) {
  shape.admit(manifest, Shape::Side::Sent);
  if (manifest.json().is_list()) {
    for (const Field& item : manifest.items()) check_manifest(item, shape.item(item));
  } else if (manifest.json().is_map()) {
    for (const auto& [key, member] : manifest.members()) {
      if (!key.starts_with('$')) check_manifest(member, shape.member(key, member));
    }
  }
}

}  // namespace fauxlet::sim
