#include <set>
#include <tuple>

#include "fakes/apiserver/kinds/checks/address_checks.hpp"
#include "fakes/apiserver/kinds/pod/checks.hpp"
#include "fakes/apiserver/kinds/pod/containers.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

void check_pod_conditions(const Part& conditions) {
  for (const Part condition : conditions.items()) {
    condition["observedGeneration"].non_negative();
    condition["Type"].must_be(formats::qualified_name, condition.json()["type"].str());
  }
}

// A container that has ended for good stays ended.
void check_no_revival(const Part& statuses, const Json& old_statuses, const Json& spec, const Json& policy) {
  if (policy == "Always") return;
  for (std::size_t index = 0; index < old_statuses.size(); ++index) {
    const Json& ended = old_statuses.item(index)["state"]["terminated"];
    if (ended.is_null() || (policy == "OnFailure" && ended["exitCode"].integer() != 0)) continue;
    const std::string& name = old_statuses.item(index)["name"].str();
    if (kube::is_sidecar(spec["initContainers"].item_with("name", name))) continue;
    const Json& now = statuses.json().item_with("name", name);
    if (!now.is_null() && !now["state"].has("terminated"))
      statuses.item(index)["state"].forbidden("may not be transitioned to non-terminated state");
  }
}

void check_container_users(const Part& statuses, const Json& spec) {
  for (const Part status : statuses.items()) {
    if (!status.json()["user"].has("linux")) continue;
    const Part user = status["user"]["linux"];
    if (is_for_windows(spec)) {
      user.forbidden("cannot be set for a windows pod");
      continue;
    }
    check_id(user["uid"]);
    check_id(user["gid"]);
    for (const Part group : user["supplementalGroups"].items()) check_id(group);
  }
}

void check_node_allocatable_claims(const Part& status, const Json& spec, int minor_version) {
  for (const Part claim : status["nodeAllocatableResourceClaimStatuses"].items()) {
    const Part name = claim["resourceClaimName"];
    if (!name.require("must not be empty")) continue;
    if (spec["resourceClaims"].item_with("resourceClaimName", name.str()).is_null() &&
        status.json()["resourceClaimStatuses"].item_with("resourceClaimName", name.str()).is_null()) {
      name.invalid("no mapping found in pod reference");
    }
    if (releases::kNodeAllocatableIsMapped.in(minor_version)) continue;
    claim["containers"].require("must not be empty");
    claim["resources"].require("must not be empty");
  }
}

void check_extended_resource_claim(const Part& claim, const Json& spec, int minor_version) {
  const Part mappings = claim["requestMappings"];
  mappings.require("at least one request mapping is required");
  std::set<std::tuple<std::string_view, std::string_view, std::string_view>> seen;
  for (const Part mapping : mappings.items()) {
    const Part name = mapping["containerName"];
    const Part resource = mapping["resourceName"];
    const Json& regular = spec["containers"].item_with("name", name.str());
    const Json& container = regular.is_null() ? spec["initContainers"].item_with("name", name.str()) : regular;
    if (container.is_null()) {
      name.invalid("must match the name of an entry in spec.initContainers.name or spec.containers.name");
    } else if (!container["resources"]["requests"].has(resource.str())) {
      resource.invalid(
          "must match the extended resource name of an entry in spec.initContainers.resources.requests or "
          "spec.containers.resources.requests");
    }
    claim["requestName"].must_be(formats::dns_label, mapping["requestName"].str());
    const std::string_view request =
        releases::kInitContainersBorrowDevices.in(minor_version) ? mapping["requestName"].str() : std::string_view();
    if (seen.emplace(name.str(), resource.str(), request).second) continue;
    name.duplicate(name.str());
    resource.duplicate(resource.str());
  }
  claim["resourceClaimName"].require(formats::dns_subdomain);
}

void check_pod_addresses(const Part& status, const Json& old_status) {
  for (const std::string_view list : {"podIPs", "hostIPs"}) {
    if (status.json()[list].shares(old_status[list])) continue;
    for (const Part address : status[list].items()) address.must_be(formats::ip_address, address["ip"].str());
    check_one_ip_per_family(status[list], "ip");
  }
  const Part first_host = status["hostIPs"].item(0)["ip"];
  if (status.has("hostIPs") && first_host.str() != status["hostIP"].str())
    first_host.invalid("must be equal to `hostIP`");
}

}  // namespace

void check_claim_statuses(const Part& statuses, const Json& entries) {
  statuses.unique("name");
  for (const Part status : statuses.items()) {
    const Part name = status["name"];
    if (entries.item_with("name", name.str()).is_null())
      name.invalid("must match the name of an entry in `spec.resourceClaims`");
    if (status.has("resourceClaimName")) name.must_be(formats::dns_subdomain, status["resourceClaimName"].str());
  }
}

void check_pod_status(const Part& status, const Json& old_status, const Json& spec, int minor_version) {
  check_pod_conditions(status["conditions"]);
  status["nominatedNodeName"].must_be_if_set(formats::dns_subdomain);
  status["observedGeneration"].non_negative();
  status["qosClass"].unchanged_from(old_status["qosClass"]);
  for (const std::string_view list : {"containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"}) {
    check_no_revival(status[list], old_status[list], spec,
                     list.starts_with("ephemeral") ? Json() : spec["restartPolicy"]);
    check_container_users(status[list], spec);
  }
  check_claim_statuses(status["resourceClaimStatuses"], spec["resourceClaims"]);
  if (status.has("extendedResourceClaimStatus"))
    check_extended_resource_claim(status["extendedResourceClaimStatus"], spec, minor_version);
  check_node_allocatable_claims(status, spec, minor_version);
  check_pod_addresses(status, old_status);
}

}  // namespace fauxlet::fakes::apiserver
