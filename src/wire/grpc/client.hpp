#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/proto/handlers.hpp"

namespace fauxlet::wire {

class Reactor;

/// gRPC over one connection. Once that is lost or this is destroyed, calls fail as unavailable and streams may
/// end silently. It must go before its reactor and its executor do.
class GrpcClient {
 public:
  /// `on_lost` may be empty. It runs once, on the executor, if the other end goes first.
  static Result<std::unique_ptr<GrpcClient>> over(Reactor& reactor, Executor& executor, Descriptor socket,
                                                  Callback on_lost);
  virtual ~GrpcClient() = default;

  virtual bool connected() const = 0;
  /// Await its calls on the executor; destroying one's task cancels it.
  virtual RpcCaller caller(Duration deadline) = 0;
  /// Sends an empty request, and hands each message of the answer to `receive` and then its status to `end`, on the
  /// executor.
  virtual Subscription watch(std::string_view path, std::function<void(const std::string& message)> receive,
                             std::function<void(const plugin::RpcResult<>& status)> end) = 0;
};

}  // namespace fauxlet::wire
