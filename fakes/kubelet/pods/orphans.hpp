#pragma once

#include <set>
#include <string>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"
#include "fakes/kubelet/volumes/volume_manager.hpp"

namespace fauxlet::fakes::kubelet {

/// Clears away what an earlier kubelet left of pods that the API no longer has: their containers at once, and
/// their claims in the next round of reconciliation.
void clear_orphans(Context& context, DraManager& claims, VolumeManager& volumes,
                   const std::set<std::string>& known_pod_uids);

}  // namespace fauxlet::fakes::kubelet
