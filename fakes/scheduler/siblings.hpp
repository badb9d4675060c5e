#pragma once

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// A label selector for the pods that share this pod's Services and ReplicaSet; null if it has neither.
Json siblings_of(const kube::Pod& pod, const kube::Informer& services, const kube::Informer& replica_sets);

}  // namespace fauxlet::fakes::scheduler
