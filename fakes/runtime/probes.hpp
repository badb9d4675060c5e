#pragma once

#include "fakes/host/network.hpp"
#include "fakes/runtime/state.hpp"

namespace fauxlet::fakes::runtime {

/// Probes a program through its network. The error is the probe's output, as the kubelet words it.
Task<Result<>> probe_program(host::PortCall call, ProbeRequest request);

}  // namespace fauxlet::fakes::runtime
