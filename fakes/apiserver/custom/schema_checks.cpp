#include "fakes/apiserver/custom/schema_checks.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <set>
#include "fakes/apiserver/custom/version_checks.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Where a node stands in its schema.
struct Surroundings {
  bool is_root = false;
  /// Beneath the apiVersion, kind or metadata of a resource.
  bool in_standard_member = false;
  /// Ends the sentence that forbids a default; empty if there may be one.
  std::string why_no_default = {};
};

void require_type_for(const Part& node, std::string_view keyword, std::string_view wanted) {
  const Part type = node["type"];
  if (!node.has(keyword) || type.str() == wanted) return;
  const std::string rule = fmt::format("must be {} if {} is specified", wanted, keyword);
  if (type.require(rule)) type.invalid(rule);
}

void check_set_items(const Part& items) {
  constexpr std::string_view kRule = "must be atomic as item of a list with x-kubernetes-list-type=set";
  const Part list_type = items["x-kubernetes-list-type"];
  if (items["type"].str() == "array" && list_type.present() && list_type.str() != "atomic")
    list_type.invalid(std::string(kRule));
  const Part map_type = items["x-kubernetes-map-type"];
  if (items["type"].str() == "object" && map_type.str() != "atomic") map_type.invalid(std::string(kRule));
}

void check_list_keys(const Part& keys, const Part& items) {
  keys.require("must not be empty if x-kubernetes-list-type is map");
  if (!items.present()) return items.required("must have a schema if x-kubernetes-list-type is map");
  const bool of_objects = items["type"].str() == "object";
  if (!of_objects)
    items["type"].invalid(items["type"].str(), "must be object if parent array's x-kubernetes-list-type is map");
  std::set<std::string_view> seen;
  for (const Json& key : keys.json().items()) {
    const Part property = items["properties"].entry(key.str());
    if (of_objects && !seen.insert(key.str()).second) keys.invalid("must not contain duplicate entries");
    if (!property.present()) {
      if (of_objects) keys.invalid("entries must all be names of item properties");
      continue;
    }
    if (of_objects && is_one_of(property["type"].str(), {"array", "object"}))
      property["type"].invalid("object", "must be a scalar type if parent array's x-kubernetes-list-type is map");
    constexpr std::string_view kIsKey = "this property is in x-kubernetes-list-map-keys";
    if (!property.has("default") && !items.json()["required"].contains(key))
      property["default"].required(fmt::format("{}, so it must have a default or be a required property", kIsKey));
    property.forbid({"nullable"}, fmt::format("{}, so it cannot be nullable", kIsKey));
  }
}

void check_merge_keywords(const Part& node) {
  require_type_for(node, "x-kubernetes-map-type", "object");
  node["x-kubernetes-map-type"].one_of_if_present({"atomic", "granular"});
  require_type_for(node, "x-kubernetes-list-type", "array");
  const Part list_type = node["x-kubernetes-list-type"];
  list_type.one_of_if_present({"atomic", "set", "map"});
  const Part keys = node["x-kubernetes-list-map-keys"];
  if (list_type.str() == "map") {
    check_list_keys(keys, node["items"]);
  } else if (!keys.empty()) {
    constexpr std::string_view kRule = "must be map if x-kubernetes-list-map-keys is non-empty";
    if (list_type.require(kRule)) list_type.invalid(std::string(kRule));
  }
  if (list_type.str() == "set" && node["type"].str() == "array") check_set_items(node["items"]);
  if (is_one_of(list_type.str(), {"set", "map"}))
    node["items"].forbid({"nullable"}, "cannot be nullable when x-kubernetes-list-type is " + list_type.str());
}

void check_rule_fields(const Part& rule, const Json& node) {
  const auto is_blank = [&](std::string_view field) { return trim(rule[field].str()).empty(); };
  const auto has_breaks = [&](std::string_view field) {
    return trim(rule[field].str()).find_first_of("\r\n") != std::string_view::npos;
  };
  const Part message = rule["message"];
  if (is_blank("rule")) {
    rule["rule"].required("rule is not specified");
  } else if (message.present() && is_blank("message")) {
    message.invalid("must be non-empty if specified");
  } else if (has_breaks("message")) {
    message.invalid("must not contain line breaks");
  } else if (has_breaks("rule")) {
    message.require("message must be specified if rule contains line breaks");
  }
  if (rule.has("messageExpression") && is_blank("messageExpression"))
    rule["messageExpression"].required("messageExpression must be non-empty if specified");
  rule["reason"].one_of_if_present(
      {"FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"});
  if (const Part path = rule["fieldPath"]; schema_at(node, path.str()).is_null()) path.invalid("must be a valid path");
}

void check_supported_keywords(const Part& node, const Surroundings& around) {
  node["type"].one_of_if_present({"array", "boolean", "integer", "number", "object", "string"});
  for (const std::string_view keyword :
       {"id", "$ref", "definitions", "dependencies", "patternProperties", "additionalItems"}) {
    if (node.has(keyword)) node[keyword].forbidden(fmt::format("{} is not supported", keyword));
  }
  node.forbid({"uniqueItems"}, "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
  if (node.json()["items"].is_list()) node["items"].forbidden("items must be a schema object and not an array");
  if (const Part keeps = node["x-kubernetes-preserve-unknown-fields"]; !keeps.json().boolean(true))
    keeps.invalid("must be true or undefined");
  if (const Part others = node["additionalProperties"];
      node.has("properties") && others.present() && !others.json().boolean())
    others.forbidden("additionalProperties and properties are mutual exclusive");
  if (!around.why_no_default.empty()) node.forbid({"default"}, "must not be set " + around.why_no_default);
  if (around.in_standard_member)
    node.forbid({"x-kubernetes-embedded-resource"}, "must not be used inside of resource meta");
}

void check_keywords_within(const Part& node, const Surroundings& around) {
  if (!node.json().is_map()) return;
  check_supported_keywords(node, around);
  check_merge_keywords(node);
  for (const Part rule : node["x-kubernetes-validations"].items()) check_rule_fields(rule, node.json());

  Surroundings inside = around;
  inside.is_root = false;
  const Part properties = node["properties"];
  for (const auto& property : properties.json().members()) {
    const std::string name(property.key);
    if ((around.is_root || node.has("x-kubernetes-embedded-resource")) &&
        is_one_of(name, {"apiVersion", "kind", "metadata"})) {
      check_keywords_within(properties.entry(name),
                            {false, true, around.is_root ? "in top-level " + name : around.why_no_default});
    } else {
      check_keywords_within(properties.entry(name), inside);
    }
  }
  for (const std::string_view keyword : {"allOf", "anyOf", "oneOf"}) {
    for (const Part alternative : node[keyword].items()) check_keywords_within(alternative, inside);
  }
  for (const std::string_view keyword : {"items", "not"}) check_keywords_within(node[keyword], inside);
  if (around.in_standard_member) inside.why_no_default = "inside additionalProperties applying to object metadata";
  check_keywords_within(node["additionalProperties"], inside);
}

/// The status is checked by its own part of the schema, so the root may say nothing that would bear on it.
void check_root_beside_status(const Part& root) {
  if (const Part type = root["type"]; type.present() && type.str() != "object") {
    return type.invalid(
        R"(only "object" is allowed as the type at the root of the schema if the status subresource is enabled)");
  }
  const auto is_allowed = [](const Json::Member& keyword) {
    return is_one_of(keyword.key, {"description",
                                   "type",
                                   "format",
                                   "title",
                                   "maximum",
                                   "exclusiveMaximum",
                                   "minimum",
                                   "exclusiveMinimum",
                                   "maxLength",
                                   "minLength",
                                   "pattern",
                                   "maxItems",
                                   "minItems",
                                   "uniqueItems",
                                   "multipleOf",
                                   "required",
                                   "items",
                                   "properties",
                                   "externalDocs",
                                   "example",
                                   "x-kubernetes-preserve-unknown-fields",
                                   "x-kubernetes-validations"});
  };
  if (std::ranges::all_of(root.json().members(), is_allowed)) return;
  root.invalid(
      "only [Description Type Format Title Maximum ExclusiveMaximum Minimum ExclusiveMinimum MaxLength MinLength "
      "Pattern "
      "MaxItems MinItems UniqueItems MultipleOf Required Items Properties ExternalDocs Example XPreserveUnknownFields "
      "XValidations] fields are allowed at the root of the schema if the status subresource is enabled");
}

}  // namespace

void check_schema_keywords(const Part& openapi, bool has_status) {
  if (has_status) check_root_beside_status(openapi);
  openapi.forbid({"nullable"}, "nullable cannot be true at the root");
  check_keywords_within(openapi, {.is_root = true});
}

}  // namespace fauxlet::fakes::apiserver
