#include "fakes/scheduler/filters/node_allocatable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/platform/releases.hpp"
#include "fakes/scheduler/filters/node_filters.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using kube::Quantity;

Quantity scaled_by(const Quantity& amount, const Json& multiplier) {
  if (multiplier.is_null()) return amount;
  constexpr Quantity::Nanos kBillion = 1'000'000'000;
  constexpr Quantity::Nanos kBeyondAnyNode = Quantity::Nanos{1} << 120U;
  Quantity::Nanos product = 0;
  if (__builtin_mul_overflow(amount.nanos(), Quantity::of(multiplier).nanos(), &product)) product = kBeyondAnyNode;
  return Quantity::from_nanos(product / kBillion, amount.format());
}

/// What the devices of one claim stand for.
class ClaimFootprint {
 public:
  /// Fails if the device is counted by a capacity of which none is consumed.
  Result<> add(const Device& device, const kube::ResourceList& consumed) {
    for (const auto& [resource, mapping] : device.spec()["nodeAllocatableResourceMappings"].members()) {
      const Json& multiplier = mapping["allocationMultiplier"];
      if (auto added = add_mapped(resource, mapping["capacityKey"].str(), multiplier, consumed); !added) return added;
    }
    for (const auto& [resource, entry] : device.spec()["nodeAllocatableResources"].members()) {
      for (const auto& [unit, amount] : entry["overhead"].members()) overhead_[resource][unit] += Quantity::of(amount);
      const Json& mapping = entry["mapping"];
      if (mapping.is_null()) continue;
      const Json& multiplier = mapping[mapping.has("capacityKey") ? "capacityMultiplier" : "deviceMultiplier"];
      if (auto added = add_mapped(resource, mapping["capacityKey"].str(), multiplier, consumed); !added) return added;
    }
    return {};
  }

  bool empty() const { return mapped_.empty() && overhead_.empty(); }

  /// In the form of Kubernetes 1.36, or in that of later releases.
  Json status(int minor_version) const {
    Json status;
    for (const auto& [resource, amount] : mapped_) {
      if (!releases::kNodeAllocatableIsMapped.in(minor_version)) {
        status.set_at({"resources", resource}, amount.str());
      } else {
        status.edit("mapping").push(Json::map({{"name", resource}, {"quantity", amount.str()}}));
      }
    }
    for (const auto& [resource, amounts] : overhead_) {
      Json entry = Json::map({{"name", resource}});
      for (const auto& [unit, amount] : amounts) entry.set(unit, amount.str());
      status.edit("overhead").push(std::move(entry));
    }
    return status;
  }

 private:
  Result<> add_mapped(const std::string& resource, const std::string& capacity, const Json& multiplier,
                      const kube::ResourceList& consumed) {
    if (capacity.empty()) {
      mapped_[resource] += Quantity::of(multiplier);
    } else if (consumed.empty()) {
      return Error{
          fmt::format("ConsumedCapacity is nil, but Capacity key '{}' is set for resource {}", capacity, resource)};
    } else if (const auto amount = consumed.find(capacity); amount != consumed.end()) {
      mapped_[resource] += scaled_by(amount->second, multiplier);
    }
    return {};
  }

  kube::ResourceList mapped_;
  /// By resource, and then "perPod" or "perContainer".
  std::map<std::string, kube::ResourceList> overhead_;
};

Json containers_naming(const kube::Pod& pod, const std::string& claim) {
  Json names;
  const std::vector<kube::PodClaim> entries = pod.claims();
  for (const Json& container : pod.all_containers()) {
    const auto is_named = [&](const kube::PodClaim& entry) {
      return entry.claim_name == claim && !container["resources"]["claims"].item_with("name", entry.entry).is_null();
    };
    if (std::ranges::any_of(entries, is_named)) names.push(container["name"]);
  }
  return names;
}

/// By the claim's name.
Result<std::map<std::string, ClaimFootprint>> footprints_of(const Inventory& inventory,
                                                            const std::vector<kube::ResourceClaim>& allocated,
                                                            const DeviceChoice& choice, const NodeState& node) {
  std::map<std::string, ClaimFootprint> footprints;
  if (!inventory.maps_node_resources()) return footprints;
  Result<> outcome;
  const auto add = [&](const kube::ResourceClaim& claim, const Device& device, const kube::ResourceList& consumed) {
    // The claim for extended resources has no name yet, and no place in the status.
    if (claim.name().empty()) return;
    if (const Result<> added = footprints[claim.name()].add(device, consumed); !added)
      outcome =
          Error{fmt::format("claim {}, device {}: {}", claim.key().str(), device.id().device, added.error().message)};
  };
  const std::vector<const Device*>& offered = inventory.devices_on(node.node).devices;
  for (const kube::ResourceClaim& claim : allocated) {
    for (const kube::AllocatedDevice& result : claim.devices()) {
      const auto device = std::ranges::find(offered, result.id(), &Device::id);
      if (device != offered.end()) add(claim, **device, kube::to_resource_list(result.consumed_capacity()));
    }
  }
  for (const Pick& pick : choice.picks)
    add(choice.wanted->demand.claims[pick.option->claim], *pick.device, pick.consumed);
  if (!outcome) return outcome.error();
  std::erase_if(footprints, [](const auto& entry) { return entry.second.empty(); });
  return footprints;
}

/// The entry that another pod of the node has for this claim, or null.
Json status_in_another_pod(const kube::Pod& pod, const std::string& claim, const NodeState& node) {
  for (const PodProfile* other : node.pods) {
    const Json& status = other->claimed.item_with("resourceClaimName", claim);
    if (!status.is_null() && other->pod.ns() == pod.ns() && other->pod.uid() != pod.uid()) return status;
  }
  return {};
}

/// Empty if nothing is wrong with this entry of the status.
std::string objection_to(const Json& status, const kube::Pod& pod, const std::vector<kube::ResourceClaim>& allocated,
                         const NodeState& node) {
  const std::string& name = status["resourceClaimName"].str();
  const bool shared = !status_in_another_pod(pod, name, node).is_null();
  if (status.has("resources")) {
    if (shared) return fmt::format("node allocatable resource claim {} is already used by another pod", name);
    if (status.has("containers")) return "";
    return fmt::format("claim {}: node-allocatable resource claim not referenced by any container within the pod",
                       name);
  }
  const auto is_anothers = [&](const kube::ResourceClaim& claim) {
    return claim.name() == name && !claim.consumers().empty() && !kube::is_reserved_for(claim, pod);
  };
  if (!status.has("mapping")) return "";
  if (std::ranges::none_of(allocated, is_anothers) && !shared) return "";
  return fmt::format("node allocatable resource claim {} has a mapped device and cannot be shared across pods", name);
}

/// A pod that states its own requests must state enough for its containers and its claims together.
std::string objection_to_pod_requests(const kube::Pod& pod, const Json& statuses) {
  const Json& stated = pod.spec()["resources"]["requests"];
  if (stated.empty()) return "";
  kube::Pod containers_only = pod;
  for (const char* field : {"resources", "overhead"}) containers_only.edit().erase_at({"spec", field});
  for (const ResourceNeed& need : PodProfile(containers_only, statuses).needs) {
    if (!stated.has(need.name) || need.amount <= Quantity::of(stated[need.name])) continue;
    return fmt::format(
        "pod level request for {} is insufficient to cover the aggregated container and node-allocatable DRA requests",
        need.name);
  }
  return "";
}

}  // namespace

Result<Json, Rejection> check_node_allocatable(const Inventory& inventory, const PodProfile& pod,
                                               const ClassByResource& classes,
                                               const std::vector<kube::ResourceClaim>& allocated,
                                               const DeviceChoice& choice, const NodeState& node) {
  const auto footprints = footprints_of(inventory, allocated, choice, node);
  if (!footprints) return Rejection{.obstacle = Obstacle::Devices, .error = footprints.error().message};
  std::map<std::string, Json> by_claim;
  for (const auto& [name, footprint] : *footprints) by_claim[name] = footprint.status(inventory.minor_version());
  // While a driver's slices are gone, as after a reboot, only the pods that have the claim tell what it stands for.
  for (const kube::ResourceClaim& claim : allocated) {
    if (Json known = status_in_another_pod(pod.pod, claim.name(), node); !known.is_null())
      by_claim.try_emplace(claim.name(), std::move(known));
  }
  Json statuses;
  for (auto& [name, status] : by_claim) {
    status.set("resourceClaimName", name).erase("containers");
    if (Json containers = containers_naming(pod.pod, name); !containers.empty())
      status.set("containers", std::move(containers));
    statuses.push(std::move(status));
  }
  if (statuses.empty()) return statuses;

  std::string objection = objection_to_pod_requests(pod.pod, statuses);
  for (const Json& status : statuses.items()) {
    if (objection.empty()) objection = objection_to(status, pod.pod, allocated, node);
  }
  if (!objection.empty()) return Rejection{.obstacle = Obstacle::NodeClaims, .reasons = {pod.keep(objection)}};

  const PodProfile with_claims(pod.pod, statuses);
  std::optional<Rejection> shortage = check_resources(with_claims, classes, node);
  if (!shortage) return statuses;
  for (std::string_view& reason : shortage->reasons) reason = pod.keep(std::string(reason));
  shortage->claimed = statuses;
  return *std::move(shortage);
}

}  // namespace fauxlet::fakes::scheduler
