#pragma once

#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Sets the three lists of container statuses in a pod's status.
void set_container_statuses(const kube::Pod& pod, const Observation& seen, Json& status);

/// For a pod that has stopped for good: each container whose turn had come, and that is still waiting, is
/// terminated with `ContainerStatusUnknown`.
void close_container_statuses(const kube::Pod& pod, Json& status);

}  // namespace fauxlet::fakes::kubelet
