#pragma once

#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/claim_filter.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

/// Counts the CPU and memory that a pod's devices stand for against its node, along with its own requests. Gives the
/// pod's `status.nodeAllocatableResourceClaimStatuses`, which is null if no device stands for any.
Result<Json, Rejection> check_node_allocatable(const Inventory& inventory, const PodProfile& pod,
                                               const ClassByResource& classes,
                                               const std::vector<kube::ResourceClaim>& allocated,
                                               const DeviceChoice& choice, const NodeState& node);

}  // namespace fauxlet::fakes::scheduler
