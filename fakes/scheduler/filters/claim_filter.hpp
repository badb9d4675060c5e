#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/demand.hpp"
#include "fakes/scheduler/allocator/inventory.hpp"
#include "fakes/scheduler/allocator/picks.hpp"
#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/filters/extended_resources.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

/// What a pod has to have allocated on some kind of node.
struct NodeDemand {
  /// The claim for extended resources, if there is one, comes last.
  Demand demand;
  /// Null without such a claim.
  Json extended_mappings;
};

/// The devices that a pod would get on one node. It points into its filter and the inventory.
struct DeviceChoice {
  const NodeDemand* wanted = nullptr;
  std::vector<Pick> picks;
  /// The pod's `nodeAllocatableResourceClaimStatuses` there, or null.
  Json claimed;
};

/// Passes the nodes that reach a pod's allocated claims and have devices for its others.
class ClaimFilter {
 public:
  /// Fails if a claim rules out every node. `classes` are the pod's extended resources that claims may serve.
  static Result<ClaimFilter> prepare(const Inventory& inventory, const kube::Pod& pod,
                                     const std::vector<kube::ResourceClaim>& claims, ClassByResource classes, Time now);

  Result<DeviceChoice, Rejection> check(const NodeState& node);

  const ClassByResource& classes() const { return classes_; }
  /// False if the pod asks for no device at all.
  bool applies() const { return !allocated_.empty() || !unallocated_.empty() || !classes_.empty(); }
  std::vector<kube::ResourceClaim> allocated_claims() const;
  /// A claim that kept the pod off a checked node and that no other pod uses, so that it can be allocated anew.
  /// `idle_group` is the UID of the pod's group if none of its pods is placed.
  kube::ResourceClaim claim_to_deallocate(const std::string& idle_group) const;

 private:
  struct Allocated {
    kube::ResourceClaim claim;
    bool binding_failed = false;
    bool in_the_way = false;
  };

  ClaimFilter(const Inventory& inventory, kube::Pod pod, ClassByResource classes);

  Result<const NodeDemand*> demand_with(const ClassByResource& extended);
  Result<DeviceChoice, Rejection> choose_devices(const NodeState& node);

  const Inventory* inventory_;
  kube::Pod pod_;
  ClassByResource classes_;
  std::vector<Allocated> allocated_;
  std::vector<kube::ResourceClaim> unallocated_;
  /// By the extended resources that a node leaves to claims.
  std::map<ClassByResource, NodeDemand> demands_;
  int nodes_without_fit_ = 0;
  /// This demand is known to select no device of the cluster.
  const Demand* hopeless_ = nullptr;
};

}  // namespace fauxlet::fakes::scheduler
