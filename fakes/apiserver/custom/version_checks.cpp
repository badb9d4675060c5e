#include "fakes/apiserver/custom/version_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include <set>
#include "fakes/apiserver/kinds/checks/webhook_client.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Kubernetes reports on what all versions share under the names of its internal type, without a version.
void check_each_version(const Part& spec, std::string_view member,
                        const std::function<void(const Part&, const Json& version)>& check) {
  const Json& versions = spec.json()["versions"];
  const Json& first = versions.item(0);
  if (std::ranges::all_of(versions.items(), [&](const Json& version) { return version[member] == first[member]; }))
    return check(spec[member].holding(first[member]), first);
  for (const Part version : spec["versions"].items()) check(version[member], version.json());
}

void check_printer_columns(const Part& columns, const Json& /*version*/) {
  for (const Part column : columns.items()) {
    column["name"].require();
    if (column["type"].require() &&
        !is_one_of(column["type"].str(), {"boolean", "date", "integer", "number", "string"}))
      column["type"].invalid("must be one of boolean,date,integer,number,string");
    if (!is_one_of(column["format"].str(),
                   {"", "byte", "date", "date-time", "double", "float", "int32", "int64", "password"}))
      column["format"].invalid("must be one of byte,date,date-time,double,float,int32,int64,password");
    const Part path = column["JSONPath"].holding(column.json()["jsonPath"]);
    if (path.require() && !path.str().starts_with('.')) path.invalid("must be a simple json path starting with .");
  }
}

void check_selectable_fields(const Part& fields, const Json& version) {
  if (!fields.empty() && !version["schema"].has("openAPIV3Schema"))
    return fields.invalid("", "may only be set when validations.schema is included");
  std::set<std::string_view> seen;
  for (const Part field : fields.items()) {
    const Part path = field["jsonPath"];
    if (!path.require()) continue;
    const Json schema =
        contains(path.str(), "[") ? Json() : schema_at(version["schema"]["openAPIV3Schema"], path.str());
    if (!schema.is_null() && !seen.insert(path.str()).second) path.duplicate(path.json());
    if (schema.is_null()) {
      path.invalid("is an invalid path: does not refer to a valid field");
    } else if (path.str().starts_with(".metadata.")) {
      path.invalid("must not point to fields in metadata");
    } else if (!is_one_of(schema["type"].str(), {"boolean", "integer", "string"})) {
      path.invalid(
          "must point to a field of type string, boolean or integer. Enum string fields and strings with formats are "
          "allowed.");
    }
  }
  if (seen.size() > 8) fields.at_most_items(8);
}

void check_scale_path(const Part& path, Choices roots, std::string_view demand) {
  if (!path.str().starts_with('.')) return path.invalid("must be a simple json path starting with .");
  if (std::ranges::none_of(roots, [&](std::string_view root) { return path.str().starts_with(root); }))
    path.invalid(fmt::format("should be a json path under {}", demand));
}

void check_subresources(const Part& subresources, const Json& /*version*/) {
  const Part scale = subresources["scale"];
  if (!scale.present()) return;
  if (const Part path = scale["specReplicasPath"]; path.require()) check_scale_path(path, {".spec."}, ".spec");
  if (const Part path = scale["statusReplicasPath"]; path.require()) check_scale_path(path, {".status."}, ".status");
  if (const Part path = scale["labelSelectorPath"]; !path.empty())
    check_scale_path(path, {".spec.", ".status."}, "either .spec or .status");
}

void check_deprecation_warning(const Part& warning, const Json& version) {
  if (!version["deprecated"].boolean()) return warning.invalid("can only be set for deprecated versions");
  if (warning.str().size() > 256) warning.invalid("must be <= 256 characters long");
  if (warning.empty()) warning.invalid("must not be an empty string");
  if (std::ranges::any_of(warning.str(), [](unsigned char c) { return c < ' ' || c == 0x7F; }))
    warning.invalid("must only contain printable UTF-8 characters");
}

/// Kubernetes blames the name of a conversion's Service for a missing namespace, and the other way round.
Json with_service_names_swapped(Json client) {
  if (const Json service = client["service"]; !service.is_null())
    client.edit("service").set("name", service["namespace"]).set("namespace", service["name"]);
  return client;
}

}  // namespace

void check_conversion(const Part& conversion) {
  conversion["strategy"].require_one_of({"None", "Webhook"});
  const Json& webhook = conversion.json()["webhook"];
  const Part client = conversion["webhookClientConfig"].holding(webhook["clientConfig"]);
  const Part versions = conversion["conversionReviewVersions"].holding(webhook["conversionReviewVersions"]);
  if (conversion["strategy"].str() != "Webhook") {
    if (client.present()) client.forbidden("should not be set when strategy is not set to Webhook");
    if (!versions.empty()) versions.forbidden("should not be set when strategy is not set to Webhook");
    return;
  }
  if (client.present()) {
    check_webhook_client(client.holding(with_service_names_swapped(client.json())));
  } else {
    client.required("required when strategy is set to Webhook");
  }
  check_review_versions(versions);
}

void check_version_extras(const Part& spec) {
  check_each_version(spec, "additionalPrinterColumns", check_printer_columns);
  check_each_version(spec, "selectableFields", check_selectable_fields);
  check_each_version(spec, "subresources", check_subresources);
  for (const Part version : spec["versions"].items()) {
    if (version.has("deprecationWarning")) check_deprecation_warning(version["deprecationWarning"], version.json());
  }
}

Json schema_at(const Json& openapi, std::string_view path) {
  if (path.empty()) return openapi;
  const bool is_quoted = path.starts_with("['");
  if (!is_quoted && !path.starts_with('.')) return {};
  path.remove_prefix(is_quoted ? 2 : 1);
  const std::size_t end = is_quoted ? path.find("']") : std::min(path.find_first_of(".["), path.size());
  if (end == 0 || end == std::string_view::npos) return {};
  const Json& inner =
      openapi.has("properties") ? openapi["properties"][path.substr(0, end)] : openapi["additionalProperties"];
  return inner.is_map() ? schema_at(inner, path.substr(end + (is_quoted ? 2 : 0))) : Json();
}

}  // namespace fauxlet::fakes::apiserver
