#pragma once

#include <cstdint>

#include "fauxlet/core/task.hpp"

namespace fauxlet {
class Executor;
}
namespace fauxlet::kube {
class Client;
}
namespace fauxlet::fakes {
class Platform;
}
namespace fauxlet::fakes::host {
class Host;
}
namespace fauxlet::fakes::runtime {
class Runtime;
}

namespace fauxlet::fakes::kubelet {

/// Whether admission refuses a pod that is missing from its claim's `reservedFor`, and how it reads the claim.
enum class ClaimAdmission : std::uint8_t { None, Live, Cached };

/// The node's name, labels, taints, size and kernel come from the host.
struct Options {
  ClaimAdmission claim_admission = ClaimAdmission::None;
};

/// One life of a kubelet; it never ends by itself. What outlasts it is on the host's disk and in the runtime.
Task<> run_kubelet(Platform& platform, Executor& executor, kube::Client& api, host::Host& host,
                   runtime::Runtime& runtime, Options options);

}  // namespace fauxlet::fakes::kubelet
