#pragma once

#include <string>
#include <vector>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"

// From Kubernetes 1.36 on, a claim may belong to a PodGroup and serve all of its pods.
namespace fauxlet::kube {

/// Empty for a pod that is in no group.
inline const std::string& pod_group_name(const Object& pod) {
  return pod.spec()["schedulingGroup"]["podGroupName"].str();
}
/// An informer's index of pods by "NAMESPACE/GROUP".
std::vector<std::string> pod_group_index(const Object& pod);

/// `consumer` is an entry of a claim's `reservedFor`.
bool is_pod_group(const Json& consumer);
void reserve_for_group(ResourceClaim& claim, const Object& group);

/// For the pod itself, or for its group.
bool is_reserved_for(const ResourceClaim& claim, const Pod& pod);
/// Whether the pod or its group controls the claim.
bool was_generated_for(const Object& claim, const Pod& pod);
/// Whether the group lists this entry of a pod's `resourceClaims` too, which makes the claim the group's.
bool group_provides(const Object& group, const Pod& pod, const PodClaim& entry);

}  // namespace fauxlet::kube
