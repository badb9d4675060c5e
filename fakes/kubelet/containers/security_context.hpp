#pragma once

#include "fakes/kubelet/context.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Gives `config` its user, groups and privileges. Fails if the container must not be root, and may be.
Result<> apply_security_context(Context& context, const kube::Pod& pod, const Json& container,
                                runtime::ContainerConfig& config);

}  // namespace fauxlet::fakes::kubelet
