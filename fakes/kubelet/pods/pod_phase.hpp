#pragma once

#include <string_view>

#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Once a pod has `stopped` for good, its restart policy no longer keeps it running.
std::string_view pod_phase(const kube::Pod& pod, const Observation& seen, bool stopped);

inline bool is_terminal(std::string_view phase) { return phase == "Succeeded" || phase == "Failed"; }

}  // namespace fauxlet::fakes::kubelet
