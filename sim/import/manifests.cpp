#include "sim/import/manifests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/apiserver/schema/decode.hpp"
#include "fakes/platform/features.hpp"
#include "fakes/platform/gated_kinds.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim::importing {
namespace {

/// `part` stands at `path` in the object.
Json known_fields(const kube::Object& object, Json::Path path, const Json& part, int minor_version) {
  const fakes::apiserver::Schema* schema = fakes::apiserver::builtin_schema(object.api_version(), object.kind());
  for (const std::string_view key : path) schema = schema->member(key);
  const auto decoded = fakes::apiserver::decode(part, *schema, Json(), minor_version);
  if (!decoded)
    throw InputError{
        {}, fmt::format("cannot import {} {}: {}", object.kind(), object.key().str(), decoded.error().message)};
  return decoded->value;
}

Json with_spec(const kube::Object& object, Json spec) {
  return Json::map({{"apiVersion", object.api_version()},
                    {"kind", object.kind()},
                    {"metadata", identity_of(object)},
                    {"spec", std::move(spec)}});
}

void drop_request_defaults(Json& claim_spec) {
  const auto drop = [](Json& way) {
    if (way["allocationMode"] == "ExactCount") way.erase("allocationMode");
    if (way["count"].integer() == 1) way.erase("count");
  };
  if (claim_spec["devices"]["requests"].empty()) return;
  for (Json& request : claim_spec.edit_at({"devices", "requests"}).edit_items()) {
    if (request.has("exactly")) drop(request.edit("exactly"));
    if (request.has("firstAvailable")) std::ranges::for_each(request.edit("firstAvailable").edit_items(), drop);
  }
}

/// A simulated node has neither huge pages nor ephemeral storage, so a request for them is kept only as an obstacle.
Json amounts_of(const Json& amounts, bool keep_all) {
  Json kept;
  for (const auto& [name, amount] : amounts.members()) {
    if (keep_all || name == "cpu" || name == "memory" || contains(name, "/")) kept.set(name, amount);
  }
  return kept;
}

Json container_of(const Json& container, bool keep_all_amounts) {
  Json kept = only(container, {"name", "image", "restartPolicy"});
  Json resources = container["resources"];
  for (const std::string_view side : {"requests", "limits"})
    resources.set(side, amounts_of(resources[side], keep_all_amounts));
  if (resources["requests"] == resources["limits"]) resources.erase("requests");
  resources = only(resources, {"claims", "requests", "limits"});
  if (!resources.empty()) kept.set("resources", resources);
  for (const Json& variable : container["env"].items())
    kept.edit("env").push(Json::map({{"name", variable["name"]}, {"value", ""}}));
  for (const Json& port : container["ports"].items()) {
    if (port.has("hostPort")) kept.edit("ports").push(only(port, {"containerPort", "hostPort", "hostIP", "protocol"}));
  }
  return kept;
}

/// `placed` leaves out the rules that only choose a node.
Json pod_spec_of(const kube::Pod& pod, bool placed, bool keep_all_amounts) {
  const Json all = known_fields(pod, {"spec"}, pod.spec(), fakes::Features().minor_version());
  Json spec = placed ? only(all, {"resourceClaims"})
                     : only(all, {"resourceClaims", "resources", "nodeSelector", "affinity",
                                  "topologySpreadConstraints", "schedulingGates"});
  for (const std::string_view list : {"initContainers", "containers"}) {
    for (const Json& container : all[list].items()) spec.edit(list).push(container_of(container, keep_all_amounts));
  }
  for (const Json& toleration : placed ? std::span<const Json>() : all["tolerations"].items()) {
    const bool by_default =
        toleration["key"].str().starts_with("node.kubernetes.io/") && toleration.has("tolerationSeconds");
    if (!by_default) spec.edit("tolerations").push(toleration);
  }
  if (!pod.restart_policy().empty() && pod.restart_policy() != "Always")
    spec.set("restartPolicy", pod.restart_policy());
  return spec;
}

Json with_labels(Json manifest, const kube::Pod& pod) {
  if (!pod.labels().empty()) manifest.set_at({"metadata", "labels"}, pod.labels());
  return manifest;
}

}  // namespace

Json only(const Json& map, std::initializer_list<std::string_view> keys) {
  Json kept = Json::map();
  for (const std::string_view key : keys) {
    if (!map[key].empty()) kept.set(key, map[key]);
  }
  return kept;
}

Json identity_of(const kube::Object& object) {
  return object.ns() == "default" ? only(object.metadata(), {"name"}) : only(object.metadata(), {"name", "namespace"});
}

Json manifest_of(const kube::Object& object, int minor_version) {
  Json spec = known_fields(object, {"spec"}, object.spec().is_null() ? Json::map() : object.spec(), minor_version);
  if (object.kind() == kube::kResourceClaims.kind) drop_request_defaults(spec);
  if (object.kind() == kube::kResourceClaimTemplates.kind) {
    spec.erase("metadata");
    drop_request_defaults(spec.edit("spec"));
  }
  Json manifest = with_spec(object, spec);
  if (object.kind() == kube::kDeviceTaintRules.kind)
    manifest.set("apiVersion", fmt::format("resource.k8s.io/{}", fakes::taint_rule_version(minor_version)));
  return manifest;
}

Json allocation_of(const kube::ResourceClaim& claim, int minor_version) {
  return known_fields(claim, {"status", "allocation"}, only(claim.allocation(), {"devices", "nodeSelector"}),
                      minor_version);
}

Json pod_manifest(const Excerpt& excerpt) {
  const kube::Pod& pod = excerpt.pod();
  Json spec = pod_spec_of(pod, excerpt.bound(), excerpt.crowded());
  spec.erase("resourceClaims");
  for (const kube::PodClaim& entry : pod.claims()) {
    const bool named = entry.template_name.empty() || excerpt.named_entries.contains(entry.entry);
    spec.edit("resourceClaims")
        .push(Json::map({{"name", entry.entry},
                         {named ? "resourceClaimName" : "resourceClaimTemplateName",
                          named ? entry.claim_name : entry.template_name}}));
  }
  const std::string& scheduler = pod.spec()["schedulerName"].str();
  const bool is_default = scheduler.empty() || scheduler == "default-scheduler";
  if (excerpt.bound() ? excerpt.by_hand : !is_default) spec.set("schedulerName", is_default ? "by-hand" : scheduler);
  const bool labels_count = excerpt.crowded() || spec.has("affinity") || spec.has("topologySpreadConstraints");
  return labels_count ? with_labels(with_spec(pod, spec), pod) : with_spec(pod, spec);
}

Json neighbour_manifest(const kube::Pod& pod) {
  Json spec =
      only(pod_spec_of(pod, false, false), {"initContainers", "containers", "resources", "affinity", "tolerations"});
  spec.set("nodeName", pod.node_name()).erase_at({"affinity", "nodeAffinity"});
  for (const std::string_view list : {"initContainers", "containers"}) {
    if (!spec.has(list)) continue;
    for (Json& container : spec.edit(list).edit_items()) {
      container.erase("env");
      container.erase_at({"resources", "claims"});
    }
  }
  return with_labels(with_spec(pod, spec), pod);
}

}  // namespace fauxlet::sim::importing
