#pragma once

#include <string>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"

namespace fauxlet::fakes::kubelet {

/// Stops what an earlier kubelet left of a pod that this one does not run, and unprepares its claims in the next
/// round of reconciliation.
Task<> release_leftovers(Context& context, DraManager& claims, std::string pod_uid);

}  // namespace fauxlet::fakes::kubelet
