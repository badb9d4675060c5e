#include "sim/input/kinds.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/apiserver/catalog.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::sim {

namespace apiserver = fakes::apiserver;

void Kinds::learn(const Json& manifest) {
  if (manifest["kind"] != kube::kCustomResourceDefinitions.kind) return;
  const Json& spec = manifest["spec"];
  const Json& names = spec["names"];
  std::vector<std::string> known = names["shortNames"].strings();
  for (const std::string& name : {to_lower(names["kind"].str()), names["plural"].str(), names["singular"].str()}) {
    if (name.empty()) continue;
    known.push_back(name);
    known.push_back(name + "." + spec["group"].str());
  }
  for (const Json& version : spec["versions"].items()) {
    const kube::Resource resource{spec["group"].str(), version["name"].str(), names["plural"].str(),
                                  names["kind"].str(), spec["scope"] != "Cluster"};
    // In front, so that a definition hides the one that it replaces.
    customs_.insert(customs_.begin(),
                    {{resource, Shape::of_openapi(version["schema"]["openAPIV3Schema"], true)}, known});
  }
}

std::set<std::string> Kinds::api_versions() const {
  std::set<std::string> names;
  const auto add = [&names](const kube::Resource& resource) {
    names.insert({resource.api_version(), resource.api_version() + "/" + resource.kind});
  };
  for (const apiserver::ServedPointer& served : apiserver::Catalog(features_).all()) add(served->resource);
  for (const Custom& custom : customs_) add(custom.kind.resource);
  return names;
}

std::optional<Kind> Kinds::find(std::string_view api_version, std::string_view name) const {
  const std::string lower = to_lower(name);
  std::optional<kube::Resource> builtin = apiserver::find_builtin_resource(name, features_);
  if (!api_version.empty())
    builtin = apiserver::find_builtin_resource(api_version, builtin ? builtin->kind : name, features_);
  const auto as_kind = [&] {
    return Kind{*builtin, Shape(apiserver::builtin_schema(builtin->api_version(), builtin->kind))};
  };
  // Other projects define kinds called PodGroup and Workload too.
  if (builtin && builtin->group != "scheduling.k8s.io") return as_kind();

  for (const auto& [kind, names] : customs_) {
    const bool served = api_version.empty() || api_version == kind.resource.api_version();
    if (served && std::ranges::find(names, lower) != names.end()) return kind;
  }
  return builtin ? std::optional(as_kind()) : std::nullopt;
}

Kind Kinds::require(std::string_view api_version, std::string_view name, const Field& where) const {
  if (std::optional<Kind> kind = find(api_version, name)) {
    const kube::Resource& found = kind->resource;
    // A scenario for 1.33 or 1.34 may show that a kind behind a gate is refused.
    if (!fakes::releases::kHasNewerFields.in(features_) && !found.version.starts_with("v1beta"))
      return *std::move(kind);
    const std::string why = apiserver::why_not_served(found.api_version(), found.kind, features_);
    if (!why.empty()) where.fail(why);
    return *std::move(kind);
  }
  if (const std::string why = apiserver::why_not_served(api_version, name, features_); !why.empty()) where.fail(why);
  if (const std::optional<Kind> other = find("", name)) {
    where.fail(fmt::format("{} has no kind {}; did you mean the apiVersion {}?", api_version, name,
                           other->resource.api_version()));
  }
  std::vector<std::string> known = apiserver::builtin_resource_names(features_);
  for (const Custom& custom : customs_) known.push_back(custom.kind.resource.kind);
  const std::optional<Kind> nearest_kind = find("", nearest(name, known));
  where.fail(unknown_message("kind", name, {nearest_kind ? nearest_kind->resource.kind : "Pod"}) +
             " A custom kind needs its CRD applied in an earlier step." + (unlearnt_.empty() ? "" : " " + unlearnt_));
}

Kind Kinds::of(const Field& object) const {
  const Field kind = object.required("kind");
  return require(object.json()["apiVersion"].str(), kind.text(), kind);
}

ObjectName Kinds::object_named(std::string_view reference, const Field& where) const {
  const std::optional<WrittenName> name = WrittenName::parse(reference);
  if (!name) where.fail(fmt::format("{} names no object; write KIND/NAME or KIND/NAMESPACE/NAME", quote(reference)));
  const kube::Resource resource = require("", name->kind, where).resource;
  if (!name->key.ns.empty() && !resource.namespaced) where.fail(fmt::format("a {} is in no namespace", resource.kind));
  return {resource, key_within(resource, name->key.ns, name->key.name)};
}

std::optional<WrittenName> WrittenName::parse(std::string_view text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() < 2 || parts.size() > 3 || std::ranges::count(parts, "") > 0) return std::nullopt;
  return WrittenName{parts.front(), {parts.size() == 3 ? parts[1] : "", parts.back()}};
}

void check_subresource(const kube::Resource& resource, const std::string& name, const Field& where) {
  std::vector<std::string> known = {"status", "scale"};
  if (resource == kube::kPods) {
    known = {"status", "binding", "eviction", "ephemeralcontainers", "resize",
             "log",    "exec",    "attach",   "portforward",         "proxy"};
  } else if (resource == kube::kNamespaces) {
    known = {"status", "finalize"};
  } else if (resource == kube::kServiceAccounts) {
    known = {"token"};
  } else if (resource == kube::kNodes || resource == kube::kServices) {
    known = {"status", "proxy"};
  } else if (resource.kind == "CertificateSigningRequest") {
    known = {"status", "approval"};
  }
  if (std::ranges::find(known, name) == known.end()) where.fail(unknown_message("subresource", name, known));
}

kube::Key key_within(const kube::Resource& resource, const std::string& ns, const std::string& name) {
  if (!resource.namespaced) return {"", name};
  return {ns.empty() ? "default" : ns, name};
}

}  // namespace fauxlet::sim
