#pragma once

#include "fakes/kubelet/plugins/device_manager.hpp"
#include "fakes/kubelet/plugins/dra_manager.hpp"
#include "fakes/platform/features.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// The pod's status with each container's `allocatedResourcesStatus` as it is now, if the gates want that.
Json with_device_health(Json status, const kube::Pod& pod, const DraManager& claims, const DeviceManager& devices,
                        const Features& features);

}  // namespace fauxlet::fakes::kubelet
