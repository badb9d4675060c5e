#pragma once

#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes::kubelet {

/// Makes the node's Lease, or takes over the one that is there.
Task<kube::ApiResult<>> hold_lease(Executor& executor, kube::Client& api, kube::Object node);

/// The kubelet's next renewal, for when it has something to restore. A node that has no Node gets no Lease.
Task<> renew_lease(Executor& executor, kube::Client& api, std::string node);

}  // namespace fauxlet::fakes::kubelet
