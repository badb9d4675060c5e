#include "fakes/apiserver/custom/definition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <string>
#include <tuple>
#include <utility>

#include "fakes/apiserver/custom/constraints.hpp"
#include "fakes/apiserver/custom/schema_checks.hpp"
#include "fakes/apiserver/custom/structure.hpp"
#include "fakes/apiserver/kinds/standard_rules.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

constexpr std::size_t kMostCachedDefinitions = 64;

/// The fields point into `version`.
KindTraits custom_traits(const Json& version) {
  KindTraits traits{.has_generation = true,
                    .strict_finalizers = false,
                    .needs_resource_version = true,
                    .status_spares_metadata = true};
  for (const Json& field : version["selectableFields"].items()) {
    const std::string_view path = field["jsonPath"].str();
    if (path.starts_with('.')) traits.selectable_fields.push_back(path.substr(1));
  }
  return traits;
}

std::vector<std::string> member_path(const Json& json_path) {
  std::vector<std::string> steps = split(json_path.str(), '.');
  std::erase(steps, "");
  return steps;
}

void check_replica_counts(const Json& object, const Json& scale, FieldErrors& errors) {
  for (const char* member : {"specReplicasPath", "statusReplicasPath"}) {
    Json count = scale.has(member) ? object : Json();
    for (const std::string& step : member_path(scale[member])) count = count[step];
    const FieldPath path(scale[member].str());
    if (count.integer() < 0) errors.invalid(path, count, "should be a non-negative integer");
    if (count.integer() > INT32_MAX)
      errors.invalid(path, count, fmt::format("should be less than or equal to {}", INT32_MAX));
  }
}

class CustomObjectRules final : public StandardRules {
 public:
  CustomObjectRules(const Json& version, Constraints constraints)
      : StandardRules(custom_traits(version)), version_(version), constraints_(std::move(constraints)) {}

  void set_defaults(Json& object, const Json& /*old*/, const Features& /*features*/) const override {
    object = constraints_.with_defaults(object);
  }

 private:
  /// A default for the status outlasts the removal of the status that was sent.
  void prepare(Json& object, const Json& old, WriteContext& /*context*/) const override {
    if (old.is_null()) object = constraints_.with_defaults(object);
  }

  bool is_new_generation(const Json& object, const Json& old) const override {
    Json content = object;
    return content.set("metadata", old["metadata"]).set("apiVersion", old["apiVersion"]) != old;
  }

  void check(const Part& object, const Json& old, WriteContext& /*context*/) const override {
    constraints_.check(object.json(), old, object.errors());
    check_replica_counts(object.json(), version_["subresources"]["scale"], object.errors());
  }

  void check_status(const Part& object, const Json& old, WriteContext& context) const override {
    check(object, old, context);
  }

  Json version_;
  Constraints constraints_;
};

/// Owns what its Served points at.
struct CustomVersion {
  CustomVersion(const Json& version, Constraints constraints)
      : structure(version["schema"]["openAPIV3Schema"]), rules(version, std::move(constraints)) {}

  Structure structure;
  CustomObjectRules rules;
  Served served;
};

kube::Resource resource_in(const Json& spec, const Json& version) {
  const Json& names = spec["names"];
  return {spec["group"].str(), version["name"].str(), names["plural"].str(), names["kind"].str(),
          spec["scope"] == "Namespaced"};
}

/// Unless it is given, it names the best of the newer versions.
std::string deprecation_warning(const Json& spec, const Json& version) {
  if (version.has("deprecationWarning")) return version["deprecationWarning"].str();
  const kube::Resource resource = resource_in(spec, version);
  kube::Resource best = resource;
  for (const Json& other : spec["versions"].items()) {
    if (!other["served"].boolean() || other["deprecated"].boolean()) continue;
    if (version_rank(other["name"].str()) > version_rank(best.version)) best.version = other["name"].str();
  }
  const std::string advice =
      best.version == resource.version ? "" : fmt::format("; use {} {}", best.api_version(), best.kind);
  return fmt::format("{} {} is deprecated{}", resource.api_version(), resource.kind, advice);
}

ServedPointer serve_version(const Json& spec, const Json& version, Constraints constraints) {
  const auto custom = std::make_shared<CustomVersion>(version, std::move(constraints));
  Served& served = custom->served;
  served.resource = resource_in(spec, version);
  for (const Json& other : spec["versions"].items()) {
    if (other["storage"].boolean()) served.stored_as = resource_in(spec, other);
  }
  if (spec["conversion"]["strategy"] == "Webhook") {
    served.conversion = Conversion{spec["conversion"]["webhook"], served.stored_as.api_version()};
    served.stored_as = served.resource;
  }
  served.singular = spec["names"]["singular"].str();
  served.short_names = spec["names"]["shortNames"].strings();
  served.schema = served.stored_schema = &custom->structure.schema();
  served.rules = &custom->rules;
  served.has_status = version["subresources"].has("status");
  served.custom = true;
  if (const Json& scale = version["subresources"]["scale"]; !scale.is_null()) {
    served.scale = ScalePaths{member_path(scale["specReplicasPath"]), member_path(scale["statusReplicasPath"]),
                              member_path(scale["labelSelectorPath"])};
  }
  if (version["deprecated"].boolean()) served.warning = deprecation_warning(spec, version);
  return {custom, &served};
}

/// As in Kubernetes, the defaults count only in a structural schema, and a node's rules only if all is well within it.
Constraints compile_schema(const Json& openapi, bool has_status, const FieldPath& path, FieldErrors& errors) {
  RuleReport rules;
  Constraints constraints(openapi, {}, path, rules);
  FieldErrors keywords;
  check_schema_keywords(Part(openapi, path, keywords), has_status);
  errors.add_all(keywords);
  const auto is_unreadable = [](const FieldError& error) {
    return error.detail.ends_with("is not supported") || error.detail.ends_with("not an array") ||
           error.path.ends_with("x-kubernetes-preserve-unknown-fields");
  };
  if (std::ranges::any_of(keywords.all(), is_unreadable)) return constraints;
  const std::size_t before = errors.size();
  check_structural(Part(openapi, path, errors));
  if (errors.size() == before) constraints.check_defaults(path, errors);
  if (errors.size() > before) return constraints;
  for (const FieldError& error : rules.errors.all()) {
    const std::string node = error.path.substr(0, error.path.rfind("x-kubernetes-validations"));
    if (std::ranges::none_of(keywords.all(), [&](const FieldError& other) { return other.path.starts_with(node); }))
      errors.add(error);
  }
  if (keywords.empty()) check_total_cost(rules, path, errors);
  return constraints;
}

Definition compile_versions(const Json& spec) {
  Definition definition;
  const Json& versions = spec["versions"];
  // Kubernetes reports on a schema that all versions share in one place.
  const bool shared = std::ranges::all_of(
      versions.items(), [&](const Json& version) { return version["schema"] == versions.item(0)["schema"]; });
  for (std::size_t i = 0; i < versions.size(); ++i) {
    const Json& version = versions.item(i);
    const FieldPath path = shared ? FieldPath("spec.validation.openAPIV3Schema")
                                  : FieldPath("spec.versions").index(i).child("schema.openAPIV3Schema");
    FieldErrors repeated;
    FieldErrors& errors = shared && i > 0 ? repeated : definition.errors;
    if (!version["schema"].has("openAPIV3Schema")) {
      definition.errors.required(FieldPath("spec.versions").index(i).child("schema.openAPIV3Schema"));
      continue;
    }
    const auto has_status = [](const Json& some) { return some["subresources"].has("status"); };
    const bool beside_status = shared ? std::ranges::any_of(versions.items(), has_status) : has_status(version);
    const ServedPointer served =
        serve_version(spec, version, compile_schema(version["schema"]["openAPIV3Schema"], beside_status, path, errors));
    if (version["served"].boolean()) definition.versions.push_back(served);
    if (version["storage"].boolean()) definition.storage = served;
  }
  std::ranges::stable_sort(definition.versions, std::ranges::greater(),
                           [](const ServedPointer& served) { return version_rank(served->resource.version); });
  return definition;
}

}  // namespace

std::tuple<int, std::int64_t, std::int64_t> version_rank(std::string_view name) {
  if (!name.starts_with('v')) return {};
  name.remove_prefix(1);
  if (const auto major = parse_integer(name)) return {3, *major, 0};
  for (const auto& [stage, rank] : {std::pair<std::string_view, int>("beta", 2), {"alpha", 1}}) {
    const std::size_t at = name.find(stage);
    if (at == std::string_view::npos) continue;
    const auto major = parse_integer(name.substr(0, at));
    const auto minor = parse_integer(name.substr(at + stage.size()));
    if (major && minor) return {rank, *major, *minor};
  }
  return {};
}

Definition compile_definition(const Json& spec) {
  thread_local std::deque<std::pair<Json, Definition>> cache;
  for (const auto& [known, definition] : cache) {
    if (known == spec) return definition;
  }
  if (cache.size() == kMostCachedDefinitions) cache.pop_front();
  return cache.emplace_back(spec, compile_versions(spec)).second;
}

}  // namespace fauxlet::fakes::apiserver
