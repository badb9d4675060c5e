#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/rpc.hpp"
#include "src/wire/grpc/server.hpp"

namespace fauxlet::wire {

class Reactor;

/// The status that the other end gives, such as "SERVING" or "NOT_SERVING". Takes over the connected socket, even if
/// the task is never awaited.
Task<plugin::RpcResult<std::string>> check_grpc_health(Reactor& reactor, Executor& executor, int connected,
                                                       std::string service, Duration deadline);

}  // namespace fauxlet::wire
