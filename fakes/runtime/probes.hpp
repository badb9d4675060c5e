#pragma once

#include "fakes/host/network.hpp"
#include "fakes/runtime/state.hpp"

namespace fauxlet::fakes::runtime {

/// Probes a program through its network. The error is the probe's output, as the kubelet words it.
Task<Result<>> probe_program(host::PortCall call, ProbeRequest request);

/// What a kubelet makes of a probe's outcome.
Result<> judge_http(const Result<HttpResponse>& response, bool hook);
Result<> judge_grpc(std::string_view status);
Error grpc_unreachable(std::string_view address, int port, Duration timeout);

}  // namespace fauxlet::fakes::runtime
