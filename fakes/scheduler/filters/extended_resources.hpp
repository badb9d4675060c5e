#pragma once

#include <map>
#include <string>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// From the name of an extended resource to that of the DeviceClass that offers it.
using ClassByResource = std::map<std::string, std::string, std::less<>>;

/// Those of the pod's requests that a class offers.
ClassByResource resources_offered_by_classes(const PodProfile& pod, const Inventory& inventory);

/// The claim that the scheduler makes for a pod's extended resources.
struct ExtendedClaim {
  static ExtendedClaim of(const kube::Pod& pod, const ClassByResource& classes, int minor_version);

  /// It has a `generateName` but no name yet.
  kube::ResourceClaim claim;
  /// For the pod's `status.extendedResourceClaimStatus.requestMappings`.
  Json mappings;
};

/// The UID of the pod for whose extended resources the scheduler made this claim; empty for any other claim.
const std::string& extended_claim_owner(const kube::Object& claim);

}  // namespace fauxlet::fakes::scheduler
