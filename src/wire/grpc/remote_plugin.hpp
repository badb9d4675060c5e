#pragma once

#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::wire {

class Reactor;

struct RemoteOptions {
  /// Of each call; streams have none.
  Duration deadline = 45s;
  /// Runs once, on the executor, when the other end has gone; not if this end went first.
  Callback on_lost;
};

/// One connection to whatever serves a Unix socket. It never dials again: once it is lost or destroyed, calls fail as
/// unavailable and streams end silently. It must go before its reactor and its executor do.
class RemotePlugin {
 public:
  virtual ~RemotePlugin() = default;

  /// None is null; what the other end does not serve fails as unimplemented. Await calls on the executor, where sinks
  /// are called too. Destroying a call's task cancels the call.
  virtual plugin::Services services() = 0;
  virtual bool connected() const = 0;
};

/// Connects at once, to a path of any length. The error reads "dial unix PATH: connect: ...". A server makes its file a
/// moment before it listens, so a refusal just then is worth another try.
Result<std::unique_ptr<RemotePlugin>> dial_plugin(Reactor& reactor, Executor& executor, const std::string& path,
                                                  RemoteOptions options);

}  // namespace fauxlet::wire
