#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/real/program.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/proto/handlers.hpp"

namespace fauxlet::wire {

class Reactor;

struct GrpcMethods {
  /// Each message replaces the one before, so a client that is slow to read misses some.
  using Send = std::function<void(std::string message)>;
  using End = std::function<void(const plugin::RpcResult<>& status)>;
  using Stream = std::function<Subscription(Send send, End end)>;

  RpcHandlers calls;
  std::map<std::string, Stream, std::less<>> streams;
  /// Once this is false no handler is called, and calls fail as unavailable. May be empty.
  std::function<bool()> open;
};

/// Handlers run on `executor`. It costs nothing but the socket until a client connects.
std::unique_ptr<GrpcServer> serve_grpc(Reactor& reactor, Executor& executor, Descriptor listening, GrpcMethods methods);

}  // namespace fauxlet::wire
