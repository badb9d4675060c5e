#include "fakes/apiserver/custom/structure.hpp"

#include <algorithm>
#include <string_view>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

bool keeps_unknown(const Json& node) { return node["x-kubernetes-preserve-unknown-fields"].boolean(); }

void check_list_type(const Json& node, const FieldPath& path, FieldErrors& errors) {
  const Json& list_type = node["x-kubernetes-list-type"];
  if (list_type.is_null() || list_type == "atomic" || list_type == "set") return;
  if (list_type != "map")
    return errors.not_supported(path.child("x-kubernetes-list-type"), list_type, {"atomic", "set", "map"});

  const Json& keys = node["x-kubernetes-list-map-keys"];
  const FieldPath keys_path = path.child("x-kubernetes-list-map-keys");
  if (keys.empty()) errors.required(keys_path, "must not be empty if x-kubernetes-list-type is map");
  for (const Json& key : keys.items()) {
    const Json& property = node["items"]["properties"][key.str()];
    if (property.is_null()) {
      errors.invalid(keys_path, keys, "entries must all be names of item properties");
    } else if (!property.has("default") && !node["items"]["required"].contains(key)) {
      errors.required(
          path.child("items").child("properties").key(key.str()).child("default"),
          "this property is in x-kubernetes-list-map-keys, so it must have a default or be a required property");
    }
  }
}

/// `role` ends the sentence that asks for a type.
void check_node(const Json& node, std::string_view role, const FieldPath& path, FieldErrors& errors) {
  const std::vector<std::string_view> types = {"array", "boolean", "integer", "number", "object", "string"};
  const Json& type = node["type"];
  if (type.empty() && !keeps_unknown(node) && !node["x-kubernetes-int-or-string"].boolean()) {
    errors.required(path.child("type"), "must not be empty " + std::string(role));
  } else if (!type.empty() && std::ranges::find(types, type.str()) == types.end()) {
    errors.not_supported(path.child("type"), type, types);
  }
  for (const char* keyword : {"$ref", "definitions", "dependencies", "patternProperties", "additionalItems"}) {
    if (node.has(keyword)) errors.forbidden(path.child(keyword), std::string(keyword) + " is not supported");
  }
  if (node["uniqueItems"].boolean()) {
    errors.forbidden(path.child("uniqueItems"),
                     "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
  }
  const Json& others = node["additionalProperties"];
  if (node.has("properties") && !others.is_null() && !others.boolean()) {
    errors.forbidden(path.child("additionalProperties"), "additionalProperties and properties are mutual exclusive");
  }
  if (type == "array" && !node["items"].is_map()) errors.required(path.child("items"), "must be specified");
  check_list_type(node, path, errors);

  if (node["items"].is_map()) check_node(node["items"], "for specified array items", path.child("items"), errors);
  if (others.is_map()) check_node(others, "for specified object fields", path.child("additionalProperties"), errors);
  for (const auto& [name, inner] : node["properties"].members()) {
    check_node(inner, "for specified object fields", path.child("properties").key(name), errors);
  }
}

Schema::Type scalar_type(const Json& node) {
  const Json& type = node["type"];
  if (node["x-kubernetes-int-or-string"].boolean()) return Schema::Type::IntOrString;
  if (type == "string") return Schema::Type::String;
  if (type == "boolean") return Schema::Type::Bool;
  if (type == "integer") return Schema::Type::Int64;
  return type == "number" ? Schema::Type::Number : Schema::Type::Any;
}

}  // namespace

void check_structural(const Json& openapi, const FieldPath& path, FieldErrors& errors) {
  check_node(openapi, "at the root", path, errors);
  if (const Json& type = openapi["type"]; !type.empty() && type != "object") {
    errors.invalid(path.child("type"), type, "must be object at the root");
  }
}

const Schema& Structure::add(const Json& node, bool is_resource) {
  Schema& schema = schemas_.emplace_back(Schema{.type = scalar_type(node), .lenient = true});
  if (node["type"] == "array") {
    describe_list(node, schema);
  } else if (node["type"] == "object" || node.has("properties") || is_resource) {
    describe_object(node, is_resource || node["x-kubernetes-embedded-resource"].boolean(), schema);
  }
  if (!schema.is_scalar() && !schema.is_list() && node["x-kubernetes-map-type"] != "atomic") {
    schema.ownership = Schema::Ownership::Members;
  }
  return schema;
}

void Structure::describe_list(const Json& node, Schema& list) {
  list.type = Schema::Type::List;
  list.item = &add(node["items"], false);
  if (node["x-kubernetes-list-type"] == "set") list.ownership = Schema::Ownership::Set;
  if (node["x-kubernetes-list-type"] != "map") return;
  std::vector<std::string> keys = node["x-kubernetes-list-map-keys"].strings();
  std::ranges::sort(keys);
  list.ownership = Schema::Ownership::Keyed;
  list.keys = keep(join(keys, ","));
}

void Structure::describe_object(const Json& node, bool is_resource, Schema& object) {
  std::vector<Field>& fields = fields_.emplace_back();
  const Schema& any_kind = *builtin_schema("v1", "Pod");
  const auto is_standard = [&](std::string_view name) {
    return is_resource && (name == "apiVersion" || name == "kind" || name == "metadata");
  };
  for (const Field& field : any_kind.fields) {
    if (is_standard(field.name)) fields.push_back({field.name, field.schema});
  }
  for (const auto& [name, inner] : node["properties"].members()) {
    if (is_standard(name)) continue;
    fields.push_back({keep(name), &add(inner, false)});
    if (inner.has("default")) fields.back().key_default = keep(inner["default"].dump());
  }
  std::ranges::sort(fields, {}, &Field::name);
  object.fields = fields;

  const Json& others = node["additionalProperties"];
  if (others.is_map() || others.boolean() || keeps_unknown(node)) object.item = &add(others, false);
  object.type = fields.empty() && object.item != nullptr ? Schema::Type::Map : Schema::Type::Struct;
}

}  // namespace fauxlet::fakes::apiserver
