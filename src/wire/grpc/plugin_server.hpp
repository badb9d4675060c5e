#pragma once

#include <functional>
#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/links.hpp"
#include "src/wire/grpc/server.hpp"

namespace fauxlet::wire {

class Reactor;

/// Serves on a Unix socket, whose path may be of any length, in place of any stale one. The file stays when the server
/// goes. The services are called on `executor`, and must outlive the calls that they have begun.
/// See `GrpcMethods` for `open`.
Result<std::unique_ptr<GrpcServer>> serve_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                 plugin::Services services, std::function<bool()> open = nullptr);

}  // namespace fauxlet::wire
