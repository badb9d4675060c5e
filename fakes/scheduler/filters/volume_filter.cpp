#include "fakes/scheduler/filters/volume_filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

constexpr std::string_view kNoVolumeToBind = "node(s) didn't find available persistent volumes to bind";

/// The labels of zones and regions, each with the one that has replaced it.
constexpr std::pair<std::string_view, std::string_view> kZoneLabels[] = {
    {"failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"},
    {"topology.kubernetes.io/zone", "topology.kubernetes.io/zone"},
    {"topology.kubernetes.io/region", "topology.kubernetes.io/region"},
};

/// A node that has no such label at all is in every zone. A volume's label may list several, joined by "__".
bool is_in_zone_of(const kube::Object& volume, const Json& node_labels) {
  if (std::ranges::none_of(kZoneLabels, [&](const auto& label) { return node_labels.has(label.first); })) return true;
  return std::ranges::all_of(kZoneLabels, [&](const auto& label) {
    const Json& own = node_labels[node_labels.has(label.first) ? label.first : label.second];
    const Json& wanted = volume.labels()[label.first];
    return wanted.is_null() || (!own.is_null() && contains("__" + wanted.str() + "__", "__" + own.str() + "__"));
  });
}

bool allows_topology(const kube::Object& storage_class, const Json& node_labels) {
  const Json& terms = storage_class.json()["allowedTopologies"];
  return terms.empty() || std::ranges::any_of(terms.items(), [&](const Json& term) {
           const Json& rules = term["matchLabelExpressions"];
           return !rules.empty() && std::ranges::all_of(rules.items(), [&](const Json& rule) {
             return rule["values"].contains(node_labels[rule["key"].str()]);
           });
         });
}

/// From a CSI driver to volumes that count against its limit.
using VolumesByDriver = std::map<std::string, std::set<std::string>>;

void count_volume(VolumesByDriver& counted, const kube::Object& volume) {
  const Json& csi = volume.spec()["csi"];
  if (!csi.is_null()) counted[csi["driver"].str()].insert(csi["volumeHandle"].str());
}

/// A claim that has no volume yet stands for one of its class's provisioner.
void count_claim(VolumesByDriver& counted, const Storage& storage, const kube::Object& claim) {
  if (const kube::Object volume = storage.volumes().get(kube::volume_name_of(claim)))
    return count_volume(counted, volume);
  if (const kube::Object storage_class = storage.storage_class(kube::storage_class_of(claim)))
    counted[storage_class.json()["provisioner"].str()].insert("claim " + claim.key().str());
}

Result<> check_volume_claim(const kube::Object& claim, const kube::Pod& pod, const Json& entry) {
  const std::string name = quote(kube::claim_name_of(pod, entry));
  if (!claim) return Error{"waiting for ephemeral volume controller to create the persistentvolumeclaim " + name};
  if (claim.status()["phase"] == "Lost") {
    return Error{fmt::format("persistentvolumeclaim {} bound to non-existent persistentvolume {}", name,
                             quote(kube::volume_name_of(claim)))};
  }
  if (claim.deleting()) return Error{fmt::format("persistentvolumeclaim {} is being deleted", name)};
  return entry.has("ephemeral") ? kube::check_made_for(claim, pod) : Result<>();
}

}  // namespace

// Kubernetes has three plugins look at the claims, and the first objection counts.
Result<> check_volume_claims(const Storage& storage, const PodProfile& pod) {
  if (pod.volume_claims.empty()) return {};
  std::vector<std::pair<Json, kube::Object>> claims;
  for (const Json& entry : pod.pod.spec()["volumes"].items()) {
    const std::string name = kube::claim_name_of(pod.pod, entry);
    if (name.empty()) continue;
    claims.emplace_back(entry, storage.claim({pod.pod.ns(), name}));
    if (!claims.back().second && !entry.has("ephemeral"))
      return Error{fmt::format("persistentvolumeclaim {} not found", quote(name))};
  }
  for (const auto& [entry, claim] : claims) {
    if (Result<> usable = check_volume_claim(claim, pod.pod, entry); !usable) return usable;
  }
  for (const auto& [entry, claim] : claims) {
    const bool delayed = kube::volume_name_of(claim).empty() &&
                         kube::waits_for_consumer(storage.storage_class(kube::storage_class_of(claim)));
    if (!delayed && !kube::is_fully_bound(claim)) return Error{"pod has unbound immediate PersistentVolumeClaims"};
  }
  for (const auto& [entry, claim] : claims) {
    if (kube::is_fully_bound(claim) && !storage.volumes().get(kube::volume_name_of(claim)))
      return Error{fmt::format("persistentvolume {} not found", quote(kube::volume_name_of(claim)))};
  }
  return {};
}

VolumeFilter::VolumeFilter(const Storage& storage, const PodProfile& pod) : storage_(&storage) {
  for (const std::string& name : pod.volume_claims) {
    const kube::Object claim = storage.claim({pod.pod.ns(), name});
    if (!claim) continue;
    claims_.push_back(claim);
    if (kube::is_fully_bound(claim)) {
      bound_volumes_.push_back(storage.volumes().get(kube::volume_name_of(claim)));
    } else {
      unbound_.push_back(claim);
    }
    if (claim.spec()["accessModes"].contains("ReadWriteOncePod") && storage.users_of(claim.key()) > 0)
      exclusive_claim_in_use_ = true;
  }
  std::ranges::stable_sort(unbound_, {}, kube::requested_size);
}

std::string VolumeFilter::only_hostname() const {
  for (const kube::Object& volume : bound_volumes_) {
    if (std::string hostname = kube::only_hostname_of(volume); !hostname.empty()) return hostname;
  }
  return "";
}

std::optional<Rejection> VolumeFilter::check(const NodeState& node) const {
  if (claims_.empty()) return std::nullopt;
  if (exclusive_claim_in_use_) {
    return Rejection{
        Obstacle::VolumesInUse,
        {"node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use "
         "by another pod"},
        true};
  }
  if (exceeds_limits(node)) return Rejection{Obstacle::VolumesInUse, {"node(s) exceed max volume count"}, true};

  const auto all_bound = [&](bool (*holds)(const kube::Object&, const Json&)) {
    return std::ranges::all_of(bound_volumes_, [&](const kube::Object& volume) { return holds(volume, node.labels); });
  };
  Rejection rejection{.obstacle = Obstacle::Volumes};
  if (!all_bound(kube::is_reachable_from))
    rejection.reasons.emplace_back("node(s) didn't match PersistentVolume's node affinity");
  if (const std::string_view obstacle = match(node).obstacle; !obstacle.empty()) rejection.reasons.push_back(obstacle);
  if (rejection.reasons.empty() && !all_bound(is_in_zone_of))
    rejection.reasons.emplace_back("node(s) had no available volume zone");
  if (rejection.reasons.empty()) return std::nullopt;
  return rejection;
}

VolumeFilter::Match VolumeFilter::match(const NodeState& node) const {
  Match found;
  std::set<std::string> taken;
  for (const kube::Object& claim : unbound_) {
    const Json& selected = claim.annotations()[kube::kSelectedNode];
    if (!selected.is_null() && selected != node.node.name()) return {.obstacle = kNoVolumeToBind};
    kube::Object volume;
    if (selected.is_null()) {
      volume = storage_->volumes().reserved_for(claim);
      if (!volume) volume = storage_->volumes().best_on_node(claim, node.labels, taken);
    }
    if (volume && kube::is_reachable_from(volume, node.labels)) {
      taken.insert(volume.name());
      found.plan.steps.push_back({claim.key(), volume, kube::reserved_for_claim(volume, claim)});
      continue;
    }
    if (const std::string_view obstacle = obstacle_to_provisioning(claim, node); !obstacle.empty())
      return {.obstacle = obstacle};
    kube::Object placed = claim;
    placed.set_annotation(kube::kSelectedNode, node.node.name());
    found.plan.steps.push_back({claim.key(), claim, std::move(placed)});
  }
  return found;
}

std::string_view VolumeFilter::obstacle_to_provisioning(const kube::Object& claim, const NodeState& node) const {
  const kube::Object storage_class = storage_->storage_class(kube::storage_class_of(claim));
  if (storage_class.json()["provisioner"] == "kubernetes.io/no-provisioner" ||
      !allows_topology(storage_class, node.labels))
    return kNoVolumeToBind;
  const bool fits = storage_->has_room(storage_class, kube::requested_size(claim), node.labels);
  return fits ? "" : "node(s) did not have enough free storage";
}

bool VolumeFilter::exceeds_limits(const NodeState& node) const {
  VolumesByDriver wanted;
  for (const kube::Object& claim : claims_) count_claim(wanted, *storage_, claim);
  std::erase_if(wanted, [&](const auto& each) { return !storage_->volume_limit(node.node.name(), each.first); });
  if (wanted.empty()) return false;

  VolumesByDriver present;
  for (const PodProfile* resident : node.pods) {
    for (const std::string& name : resident->volume_claims)
      count_claim(present, *storage_, storage_->claim({resident->pod.ns(), name}));
  }
  for (const std::string& name : storage_->attached_to(node.node.name()))
    count_volume(present, storage_->volumes().get(name));
  return std::ranges::any_of(wanted, [&](const auto& each) {
    std::set<std::string>& volumes = present[each.first];
    const std::size_t before = volumes.size();
    volumes.insert(each.second.begin(), each.second.end());
    return volumes.size() > before && std::ssize(volumes) > storage_->volume_limit(node.node.name(), each.first);
  });
}

}  // namespace fauxlet::fakes::scheduler
