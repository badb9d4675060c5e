#include "fakes/apiserver/custom/structure.hpp"

#include <algorithm>
#include <string_view>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

bool keeps_unknown(const Json& node) { return node["x-kubernetes-preserve-unknown-fields"].boolean(); }

Schema::Type scalar_type(const Json& node) {
  const Json& type = node["type"];
  if (node["x-kubernetes-int-or-string"].boolean()) return Schema::Type::IntOrString;
  if (type == "string") return Schema::Type::String;
  if (type == "boolean") return Schema::Type::Bool;
  if (type == "integer") return Schema::Type::Int64;
  return type == "number" ? Schema::Type::Number : Schema::Type::Any;
}

}  // namespace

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
