#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/claim_filter.hpp"
#include "fakes/scheduler/filters/pod_affinity.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fakes/scheduler/filters/spread.hpp"
#include "fakes/scheduler/filters/volume_filter.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

/// A pod that wants a node.
struct Applicant {
  const PodProfile& profile;
  /// Those that its spec names, once each.
  std::vector<kube::ResourceClaim> claims;
  /// From `resources_offered_by_classes`; empty if DRAExtendedResource is off.
  ClassByResource extended_resources;
  /// A label selector for the pods that it is spread with by default, or null.
  Json siblings;
  /// The node that a preemption has promised it, or empty; and whether the victims are still there.
  std::string nominated_node;
  bool awaits_victims = false;
  bool may_preempt = true;
  /// Its PodGroup, or none; and whether none of that group's pods is placed.
  kube::Object group;
  bool group_is_idle = false;
};

/// All filters for one pod. Good until the cluster next changes.
class Filters {
 public:
  /// Fails, in Kubernetes's words, if the pod is ruled out before any node is looked at.
  static Result<Filters> prepare(Cluster& cluster, const Applicant& applicant, Time now);

  /// The first filter, in Kubernetes's order, that the node fails.
  Result<DeviceChoice, Rejection> check(const NodeState& node);

  /// The nodes that the pod's affinity confines it to by name, as a DaemonSet's does.
  const std::optional<std::set<std::string>>& named_nodes() const { return named_nodes_; }
  const PodAffinity& pod_affinity() const { return pod_affinity_; }
  const VolumeFilter& volumes() const { return volumes_; }
  const ClaimFilter& claims() const { return claims_; }

 private:
  Filters(Cluster& cluster, const PodProfile& pod, ClaimFilter claims);

  const Inventory* inventory_;
  const PodProfile* pod_;
  Json node_rules_;
  std::optional<std::set<std::string>> named_nodes_;
  VolumeFilter volumes_;
  SpreadFilter spread_;
  PodAffinity pod_affinity_;
  ClaimFilter claims_;
};

}  // namespace fauxlet::fakes::scheduler
