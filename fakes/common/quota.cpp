#include "fakes/common/quota.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/names.hpp"

namespace fauxlet::fakes {

const kube::Resource kResourceQuotas{"", "v1", "resourcequotas", "ResourceQuota", true};

namespace {

using kube::Quantity;
using kube::ResourceList;

constexpr std::string_view kCountPrefix = "count/";
constexpr std::string_view kDevicesSuffix = ".deviceclass.resource.k8s.io/devices";
constexpr std::string_view kStorageClassInfix = ".storageclass.storage.k8s.io/";
constexpr std::string_view kVolumeClaims = "persistentvolumeclaims";
/// A request for all devices counts as the most that a claim can be given.
constexpr std::int64_t kMostDevicesOfClaim = 32;

/// These resources have an entry of their own name, besides the one under "count/".
bool has_plain_entry(std::string_view name) {
  return name == "pods" || name == "services" || name == "configmaps" || name == "secrets" || name == kVolumeClaims ||
         name == "replicationcontrollers" || name == "resourcequotas";
}

bool is_compute_resource(std::string_view name) {
  return name == "cpu" || name == "memory" || name == "ephemeral-storage";
}

void add_pod_usage(ResourceList& usage, const kube::Pod& pod) {
  for (const auto& [name, amount] : pod.requests()) {
    usage["requests." + name] = amount;
    if (is_compute_resource(name) || name.starts_with("hugepages-")) usage[name] = amount;
  }
  for (const auto& [name, amount] : pod_limits(pod)) {
    if (is_compute_resource(name)) usage["limits." + name] = amount;
  }
}

void add_service_usage(ResourceList& usage, const Json& spec) {
  const bool balances = spec["type"] == "LoadBalancer";
  if (!balances && spec["type"] != "NodePort") return;
  if (balances) usage["services.loadbalancers"] = Quantity(1);
  const bool gets_all = spec["allocateLoadBalancerNodePorts"].boolean(true);
  usage["services.nodeports"] = Quantity(
      std::ranges::count_if(spec["ports"].items(), [&](const Json& port) { return gets_all || port.has("nodePort"); }));
}

void add_volume_claim_usage(ResourceList& usage, const kube::Object& claim) {
  const Quantity size = std::max(Quantity::of(claim.spec()["resources"]["requests"]["storage"]),
                                 Quantity::of(claim.status()["allocatedResources"]["storage"]));
  usage["requests.storage"] = size;
  const Json& annotated = claim.annotations()["volume.beta.kubernetes.io/storage-class"];
  const std::string& storage_class = (annotated.is_null() ? claim.spec()["storageClassName"] : annotated).str();
  if (storage_class.empty()) return;
  const std::string prefix = storage_class + std::string(kStorageClassInfix);
  usage[prefix + "requests.storage"] = size;
  usage[prefix + std::string(kVolumeClaims)] = Quantity(1);
}

void add_device_usage(ResourceList& usage, const kube::ResourceClaim& claim) {
  for (const Json& request : claim.requests()) {
    // Only one subrequest is granted, so the largest of each class counts.
    std::map<std::string, std::int64_t> largest;
    const Json choices = request.has("exactly") ? Json::list({request["exactly"]}) : request["firstAvailable"];
    for (const Json& choice : choices.items()) {
      std::int64_t& count = largest[choice["deviceClassName"].str()];
      count = std::max(count, choice["allocationMode"] == "All" ? kMostDevicesOfClaim : choice["count"].integer());
    }
    for (const auto& [device_class, count] : largest)
      usage[device_class + std::string(kDevicesSuffix)] += Quantity(count);
  }
}

bool has_affinity_across_namespaces(const Json& spec) {
  const auto crosses = [](const Json& entry) {
    const Json& term = entry.has("podAffinityTerm") ? entry["podAffinityTerm"] : entry;
    return !term["namespaces"].empty() || term.has("namespaceSelector");
  };
  for (const char* side : {"podAffinity", "podAntiAffinity"}) {
    for (const auto& [strength, terms] : spec["affinity"][side].members()) {
      if (std::ranges::any_of(terms.items(), crosses)) return true;
    }
  }
  return false;
}

bool selects_class(const Json& requirement, const Json& name) {
  const Json& test = requirement["operator"];
  if (test == "In" || test == "NotIn") return (!name.empty() && requirement["values"].contains(name)) == (test == "In");
  return name.empty() == (test == "DoesNotExist");
}

bool meets_scope(const Json& requirement, const kube::Resource& resource, const kube::Object& object) {
  const Json& scope = requirement["scopeName"];
  const Json& spec = object.spec();
  if (scope == "VolumeAttributesClass")
    return resource.plural == kVolumeClaims && selects_class(requirement, spec["volumeAttributesClassName"]);
  if (resource != kube::kPods) return false;
  if (scope == "PriorityClass") return selects_class(requirement, spec["priorityClassName"]);
  if (scope == "CrossNamespacePodAffinity") return has_affinity_across_namespaces(spec);
  const bool holds = scope.str().ends_with("Terminating") ? spec.has("activeDeadlineSeconds")
                                                          : object.status()["qosClass"] == "BestEffort";
  return holds != scope.str().starts_with("Not");
}

void request_the_limits(Json& holder) { holder.set_at({"resources", "requests"}, Json(holder["resources"]["limits"])); }

}  // namespace

std::string resource_counted_by(std::string_view entry) {
  if (entry.starts_with(kCountPrefix)) return std::string(entry.substr(kCountPrefix.size()));
  if (has_plain_entry(entry)) return std::string(entry);
  if (entry == "services.nodeports" || entry == "services.loadbalancers") return "services";
  if (entry == "requests.storage" || contains(entry, kStorageClassInfix)) return std::string(kVolumeClaims);
  if (entry.ends_with(kDevicesSuffix)) return kube::kResourceClaims.qualified_name();
  return entry.starts_with("requests.") || !contains(entry, "/") ? "pods" : "";
}

ResourceList quota_usage(const kube::Resource& resource, const kube::Object& object) {
  if (!object) return {};
  const std::string name = resource.qualified_name();
  ResourceList usage{{std::string(kCountPrefix) + name, Quantity(1)}};
  if (resource == kube::kPods && kube::Pod(object).finished()) return usage;
  if (has_plain_entry(name)) usage[name] = Quantity(1);
  if (resource == kube::kPods) add_pod_usage(usage, object);
  if (resource == kube::kServices) add_service_usage(usage, object.spec());
  if (resource == kube::kResourceClaims) add_device_usage(usage, object);
  if (name == kVolumeClaims) add_volume_claim_usage(usage, object);
  return usage;
}

bool is_in_quota_scope(const kube::Object& quota, const kube::Resource& resource, const kube::Object& object) {
  const auto meets = [&](const Json& requirement) { return meets_scope(requirement, resource, object); };
  return std::ranges::all_of(quota.spec()["scopes"].items(),
                             [&](const Json& scope) { return meets(Json::map({{"scopeName", scope}})); }) &&
         std::ranges::all_of(quota.spec()["scopeSelector"]["matchExpressions"].items(), meets);
}

ResourceList pod_limits(const kube::Pod& pod) {
  Json spec = pod.spec();
  spec.erase("overhead");
  request_the_limits(spec);
  for (const char* list : {"initContainers", "containers"}) {
    for (Json& container : spec.edit(list).edit_items()) request_the_limits(container);
  }
  ResourceList limits = kube::Pod(kube::Object(Json::map({{"spec", spec}}))).requests();
  for (auto& [name, amount] : limits) amount += Quantity::of(pod.spec()["overhead"][name]);
  return limits;
}

}  // namespace fauxlet::fakes
