#include "fakes/apiserver/http/openapi/definitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/offers.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http::openapi {

namespace {

Json typed(const char* type, const char* format = nullptr) {
  Json schema = Json::map({{"type", type}});
  return format != nullptr ? schema.set("format", format) : schema;
}

std::string struct_name(const Schema& schema) { return fmt::format("{}.{}", schema.package, schema.name); }

const Schema& object_metadata() { return *builtin_schema("v1", "Pod")->field("metadata")->schema; }

/// Without what version 2 cannot say, and what would make a client refuse values that the server takes.
Json loosened_for_v2(Json schema) {
  if (!schema.is_map()) return schema;
  const bool open = schema["nullable"].boolean() || schema["x-kubernetes-preserve-unknown-fields"].boolean();
  for (const char* keyword : {"allOf", "oneOf", "anyOf", "not", "nullable"}) schema.erase(keyword);
  if (open) {
    for (const char* keyword : {"type", "items", "properties", "additionalProperties"}) schema.erase(keyword);
  }
  if (schema.has("required")) {
    const Json properties = schema["properties"];
    std::erase_if(schema.edit("required").edit_items(), [&](const Json& name) {
      return properties[name.str()]["nullable"].boolean() || properties[name.str()].has("default");
    });
  }
  for (const char* keyword : {"items", "additionalProperties"}) {
    if (schema.has(keyword)) schema.set(keyword, loosened_for_v2(schema[keyword]));
  }
  const Json properties = schema["properties"];
  for (const auto& [name, property] : properties.members())
    schema.set_at({"properties", name}, loosened_for_v2(property));
  return schema;
}

}  // namespace

Json group_version_kind(const kube::Resource& resource) {
  return Json::map({{"group", resource.group}, {"version", resource.version}, {"kind", resource.kind}});
}

Json Definitions::object_of(const Served& served) {
  if (!served.custom) return builtin_kind(served.resource);
  const std::string name = name_of(served);
  if (named_.has(name)) return reference(name);

  Json schema = defined_version(backend_, served)["schema"]["openAPIV3Schema"];
  if (dialect_ == Dialect::V2) schema = loosened_for_v2(std::move(schema));
  if (dialect_ == Dialect::V3 || schema.has("properties")) {
    const Json metadata = property(describe(object_metadata()));
    schema.edit("properties").set("apiVersion", typed("string")).set("kind", typed("string")).set("metadata", metadata);
  }
  named_.set(name, schema.set("type", "object"));
  return define_kind(name, served.resource);
}

Json Definitions::list_of(const Served& served) {
  const Json metadata = Json::map({{"continue", typed("string")},
                                   {"remainingItemCount", typed("integer", "int64")},
                                   {"resourceVersion", typed("string")}});
  const Json properties = Json::map({{"apiVersion", typed("string")},
                                     {"kind", typed("string")},
                                     {"metadata", typed("object").set("properties", metadata)},
                                     {"items", typed("array").set("items", property(object_of(served)))}});
  kube::Resource list = served.resource;
  list.kind = list_kind_of(backend_, served);
  const std::string name = name_of(served) + "List";
  named_.set(name, typed("object").set("properties", properties));
  return define_kind(name, list);
}

Json Definitions::builtin_kind(const kube::Resource& resource) {
  const Schema* schema = builtin_schema(resource.api_version(), resource.kind);
  if (schema == nullptr) return {};
  describe(*schema);
  return define_kind(struct_name(*schema), resource);
}

Json Definitions::reference(std::string_view name) const {
  return Json::map(
      {{"$ref", fmt::format("#/{}/{}", dialect_ == Dialect::V2 ? "definitions" : "components/schemas", name)}});
}

std::string Definitions::name_of(const Served& served) const {
  if (!served.custom) return struct_name(*served.schema);
  std::vector<std::string> domain = split(served.resource.group, '.');
  std::ranges::reverse(domain);
  return fmt::format("{}.{}.{}", join(domain, "."), served.resource.version, served.resource.kind);
}

Json Definitions::define_kind(const std::string& name, const kube::Resource& resource) {
  Json& kinds = named_.edit(name).edit("x-kubernetes-group-version-kind");
  if (const Json kind = group_version_kind(resource); !kinds.contains(kind)) kinds.push(kind);
  return reference(name);
}

Json Definitions::describe(const Schema& schema) {
  using Type = Schema::Type;
  const auto string_or = [this](const char* other, const char* format) {
    if (dialect_ == Dialect::V2) return typed("string", format);
    Json either = Json::map({{"oneOf", Json::list({typed("string"), typed(other)})}});
    return format != nullptr ? either.set("format", format) : either;
  };
  switch (schema.type) {
    case Type::Bool:
      return typed("boolean");
    case Type::Int32:
      return typed("integer", "int32");
    case Type::Int64:
      return typed("integer", "int64");
    case Type::Number:
      return typed("number", "double");
    case Type::String:
      return typed("string");
    case Type::Bytes:
      return typed("string", "byte");
    case Type::IntOrString:
      return named_scalar("util.intstr.IntOrString", string_or("integer", "int-or-string"));
    case Type::Quantity:
      return named_scalar("api.resource.Quantity", string_or("number", nullptr));
    case Type::Time:
      return named_scalar("apis.meta.v1.Time", typed("string", "date-time"));
    case Type::MicroTime:
      return named_scalar("apis.meta.v1.MicroTime", typed("string", "date-time"));
    case Type::List:
      return typed("array").set("items", property(describe(*schema.item)));
    case Type::Map:
      return typed("object").set("additionalProperties", property(describe(*schema.item)));
    case Type::Struct:
      return describe_struct(schema);
    default:
      return named_scalar("runtime.RawExtension", Json::map());
  }
}

Json Definitions::describe_struct(const Schema& schema) {
  const std::string name = struct_name(schema);
  if (named_.has(name)) return reference(name);
  // Before its fields, which may lead back to it.
  named_.set(name, typed("object"));
  Json properties = Json::map();
  for (const Field& field : schema.fields) {
    if (field.exists_in(backend_.platform.features().minor_version()))
      properties.set(field.name, describe_field(field));
  }
  Json& described = named_.edit(name).set("properties", std::move(properties));
  if (schema.ownership == Schema::Ownership::Atomic) described.set("x-kubernetes-map-type", "atomic");
  return reference(name);
}

Json Definitions::describe_field(const Field& field) {
  using Ownership = Schema::Ownership;
  const Schema& schema = *field.schema;
  Json described = property(describe(schema));
  if (schema.is_list()) {
    described.set("x-kubernetes-list-type", schema.ownership == Ownership::Keyed ? "map"
                                            : schema.ownership == Ownership::Set ? "set"
                                                                                 : "atomic");
  }
  if (schema.is_map() && schema.ownership == Ownership::Atomic) described.set("x-kubernetes-map-type", "atomic");
  if (!schema.keys.empty()) described.set("x-kubernetes-list-map-keys", Json::list_from(split(schema.keys, ',')));
  if (!schema.patch_key.empty()) described.set("x-kubernetes-patch-merge-key", schema.patch_key);
  std::vector<std::string> strategies;
  if (schema.patch_merges) strategies.emplace_back("merge");
  if (field.retains_keys) strategies.emplace_back("retainKeys");
  if (!strategies.empty()) described.set("x-kubernetes-patch-strategy", join(strategies, ","));
  return described;
}

Json Definitions::named_scalar(std::string_view name, Json schema) {
  const std::string full_name = fmt::format("io.k8s.apimachinery.pkg.{}", name);
  named_.set(full_name, std::move(schema));
  return reference(full_name);
}

/// In version 3 a reference may have nothing beside it.
Json Definitions::property(Json schema) const {
  if (dialect_ == Dialect::V2 || !schema.has("$ref")) return schema;
  return Json::map({{"allOf", Json::list({std::move(schema)})}});
}

}  // namespace fauxlet::fakes::apiserver::http::openapi
