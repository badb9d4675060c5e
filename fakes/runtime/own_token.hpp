#pragma once

#include "fakes/platform/outside.hpp"
#include "fakes/runtime/container.hpp"
#include "fakes/runtime/sandbox/layout.hpp"

namespace fauxlet::fakes::runtime {

/// In a pod with several containers, covers the service account's token with one of this container's own, so that
/// faults and the trace can tell their requests apart.
Result<> add_own_token(const Container& container, const kube::Pod& pod, Outside& outside, sandbox::Layout& layout);

}  // namespace fauxlet::fakes::runtime
