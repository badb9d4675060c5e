#pragma once

#include "fakes/kubelet/containers/pod_inputs.hpp"

namespace fauxlet::fakes::kubelet {

/// Why the kubelet cannot ask the runtime for the pod's sandbox.
Result<> check_sandbox_config(const PodInputs& around);

}  // namespace fauxlet::fakes::kubelet
