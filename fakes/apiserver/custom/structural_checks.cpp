#include <algorithm>
#include <cstdint>
#include <string>
#include "fakes/apiserver/custom/schema_checks.hpp"
#include "fauxlet/core/regex.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

template <class Check>
void for_each_alternative(const Part& node, const Check& check) {
  for (const std::string_view keyword : {"allOf", "anyOf", "oneOf"}) {
    for (const Part alternative : node[keyword].items()) check(alternative);
  }
  if (node.has("not")) check(node["not"]);
}

bool is_integer_or_string(const Json& alternatives) {
  return alternatives == Json::list({Json::map({{"type", "integer"}}), Json::map({{"type", "string"}})});
}

void check_alternative(const Part& node, bool may_list_types);

/// The one place for a `type` is in saying that a value is an integer or a string.
void check_value_keywords(const Part& node, bool may_list_types, bool is_outermost) {
  if (const Part pattern = node["pattern"]; !pattern.empty()) {
    if (const Result<Regex> regex = Regex::compile(pattern.str()); !regex)
      pattern.invalid("must be a valid regular expression, but isn't: " + regex.error().message);
  }
  const Json& keywords = node.json();
  const bool lists_types = may_list_types && keywords.has("anyOf") && is_integer_or_string(keywords["anyOf"]);
  for_each_alternative(node, [&](const Part& alternative) {
    const auto is_it = [&](const Json& other) { return &other == &alternative.json(); };
    if (lists_types && std::ranges::any_of(keywords["anyOf"].items(), is_it)) return;
    check_alternative(alternative, is_outermost && is_it(keywords["allOf"].item(0)));
  });
}

/// Beneath allOf, anyOf, oneOf and not, a schema may only restrict values.
void check_alternative(const Part& node, bool may_list_types) {
  check_value_keywords(node, may_list_types, false);
  node.forbid({"type", "title", "description", "x-kubernetes-list-map-keys", "x-kubernetes-validations"},
              "must be empty to be structural");
  node.forbid({"additionalProperties", "default", "x-kubernetes-list-type", "x-kubernetes-map-type"},
              "must be undefined to be structural");
  node.forbid({"nullable", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource",
               "x-kubernetes-int-or-string"},
              "must be false to be structural");
  if (node.has("items")) check_alternative(node["items"], false);
  const Part properties = node["properties"];
  for (const auto& property : properties.json().members()) check_alternative(properties.entry(property.key), false);
  if (properties.has("metadata")) properties.entry("metadata").forbidden("must not be specified in a nested context");
}

/// What an alternative restricts must also be described outside of it.
void check_is_described(const Part& alternative, const Part& node) {
  if (!node.present()) return node.required("because it is defined in " + alternative.path());
  for_each_alternative(alternative, [&](const Part& inner) { check_is_described(inner, node); });
  if (alternative.has("items")) check_is_described(alternative["items"], node["items"]);
  for (const auto& property : alternative.json()["properties"].members())
    check_is_described(alternative["properties"].entry(property.key), node["properties"].entry(property.key));
}

void check_standard_members(const Part& properties) {
  for (const std::string_view name : {"apiVersion", "kind", "metadata"}) {
    const std::string wanted = name == "metadata" ? "object" : "string";
    if (const Part type = properties.entry(name)["type"]; properties.has(name) && type.str() != wanted)
      type.invalid(type.str(), "must be " + wanted);
  }
}

void check_root_metadata(const Part& metadata) {
  const auto is_name = [](const Json::Member& property) { return is_one_of(property.key, {"name", "generateName"}); };
  const auto is_allowed = [](const Json::Member& keyword) {
    return is_one_of(keyword.key, {"type", "default", "properties", "example", "externalDocs"});
  };
  if (std::ranges::all_of(metadata.json().members(), is_allowed) &&
      std::ranges::all_of(metadata.json()["properties"].members(), is_name))
    return;
  metadata.forbidden(
      "must not specify anything other than name and generateName, but metadata is implicitly specified");
}

void check_embedded_node(const Part& node) {
  constexpr std::string_view kRule = "must be object if x-kubernetes-embedded-resource is true";
  if (const Part type = node["type"]; type.require(kRule) && type.str() != "object") type.invalid(std::string(kRule));
  node.forbid({"additionalProperties"}, "must not be used if x-kubernetes-embedded-resource is set");
  if (node.has("x-kubernetes-preserve-unknown-fields")) return;
  node["properties"].require(
      "must not be empty if x-kubernetes-embedded-resource is true without x-kubernetes-preserve-unknown-fields");
}

/// `role` ends the sentence that asks for a type.
void check_node(const Part& node, std::string_view role, bool is_root = false) {
  const bool embedded = node.has("x-kubernetes-embedded-resource");
  if (embedded) check_embedded_node(node);
  if (node.has("x-kubernetes-int-or-string")) {
    for (const std::string_view rival : {"x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource"}) {
      if (node.has(rival)) node[rival].invalid("must be false if x-kubernetes-int-or-string is true");
    }
  } else if (!embedded && !node.has("type") && !node.has("x-kubernetes-preserve-unknown-fields")) {
    node["type"].required("must not be empty " + std::string(role));
  }
  if (node["type"].str() == "array" && !node.has("items")) node["items"].required("must be specified");
  check_value_keywords(node, true, true);
  const Part properties = node["properties"];
  if (is_root || embedded) check_standard_members(properties);
  if (node.has("items")) check_node(node["items"], "for specified array items");
  if (const Part others = node["additionalProperties"]; others.json().is_map())
    check_node(others, "for specified object fields");
  for (const auto& property : properties.json().members())
    check_node(properties.entry(property.key), "for specified object fields");
}

}  // namespace

void check_structural(const Part& openapi) {
  check_node(openapi, "at the root", true);
  if (const Part type = openapi["type"]; !type.empty() && type.str() != "object")
    type.invalid("must be object at the root");
  openapi.forbid({"additionalProperties"}, "must not be used at the root");
  const Part properties = openapi["properties"];
  if (properties.has("metadata")) check_root_metadata(properties.entry("metadata"));
  for_each_alternative(openapi, [&](const Part& alternative) { check_is_described(alternative, openapi); });
}

}  // namespace fauxlet::fakes::apiserver
