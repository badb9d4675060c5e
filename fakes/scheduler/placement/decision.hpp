#pragma once

#include <string>
#include <vector>

#include "fakes/scheduler/cluster/storage.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fakes/scheduler/placement/preemption.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

struct ClaimPlan {
  kube::ResourceClaim claim;
  /// Null if the claim is allocated already.
  Json allocation;
  /// The PodGroup for which it is to be reserved, in the pod's place; or none.
  kube::Object group;
};

/// Where a pod goes, and with which devices.
struct Placement {
  std::string node;
  /// The claim for extended resources, if there is one, comes last and has no name yet.
  std::vector<ClaimPlan> claims;
  /// Null without such a claim.
  Json extended_mappings;
  /// For the pod's `nodeAllocatableResourceClaimStatuses`, or null.
  Json claimed;
  VolumePlan volumes;
};

/// Why a pod got no node.
struct Refusal {
  /// For the pod's condition and its event.
  std::string message;
  /// True for a fault, which is retried with back-off; false if the pod waits for one of `obstacles` to change.
  bool is_error = false;
  Obstacles obstacles;
  /// The pod waits for nothing but its own PersistentVolumeClaims.
  bool awaits_volume_claims = false;
  /// The one node that could ever take the pod, or empty.
  std::string only_node;
  /// A claim whose allocation is to be taken back, or none.
  kube::ResourceClaim deallocate;
  /// It has no victims if it only confirms an earlier one.
  Nomination nomination;
};

}  // namespace fauxlet::fakes::scheduler
