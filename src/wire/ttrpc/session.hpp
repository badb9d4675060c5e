#pragma once

#include <functional>
#include <memory>

#include "fauxlet/core/executor.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/proto/handlers.hpp"
#include "src/wire/ttrpc/frames.hpp"

namespace fauxlet::wire {

class Reactor;

/// One end of an NRI connection: a ttrpc server on one lane, and a client on the other. Destroying it closes the
/// connection and fails its calls. It must go before its reactor and its executor do.
class TtrpcSession {
 public:
  struct Options {
    Lane served = Lane::Plugin;
    /// They run on the executor.
    RpcHandlers handlers;
    /// Runs once, on the executor, if the other end goes first or breaks the protocol.
    std::function<void(Error reason)> on_lost;
  };

  TtrpcSession(Reactor& reactor, Executor& executor, Descriptor socket, Options options);
  TtrpcSession(const TtrpcSession&) = delete;
  TtrpcSession& operator=(const TtrpcSession&) = delete;
  ~TtrpcSession();

  /// Await its calls on the executor. The other end's own errors have the code `Unknown`, so that any other code is
  /// about the connection.
  RpcCaller caller(Duration deadline) const;

 private:
  class Core;
  std::shared_ptr<Core> core_;
};

}  // namespace fauxlet::wire
