#pragma once

#include <memory>
#include <string>

#include "fakes/platform/platform.hpp"
#include "fakes/runtime/runtime.hpp"
#include "fakes/runtime/state.hpp"
#include "fauxlet/core/ports.hpp"

// Errors are a probe's output, as the kubelet words it.
namespace fauxlet::fakes::runtime {

namespace sandbox {
class RealNetwork;
}

/// A real port, and a client that waits for it so long.
struct RealCall {
  Platform* platform = nullptr;
  Executor* caller = nullptr;
  std::shared_ptr<sandbox::RealNetwork> from;
  std::string address;
  int port = 0;
  Duration timeout{};
};

Task<Result<HttpResponse>> call_real_http(RealCall call, HttpRequest request);
/// An HTTP, TCP or gRPC probe.
Task<Result<>> probe_real_port(RealCall call, ProbeRequest request);
Task<Result<>> probe_by_command(Runtime& runtime, Executor& caller, std::string container_id, ProbeRequest request);

}  // namespace fauxlet::fakes::runtime
