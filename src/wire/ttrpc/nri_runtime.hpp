#pragma once

#include <functional>
#include <memory>
#include <string>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::wire {

class Reactor;

/// A plugin that has registered and been configured, and waits for `synchronize`. Await its calls on the server's
/// executor. An event that it did not subscribe to succeeds at once. Its own errors have the code `Unknown`; any other
/// code means that it has gone or took too long. Destroying it closes the connection.
class RemoteNriPlugin : public plugin::NriPlugin {
 public:
  virtual const plugin::NriIdentity& identity() const = 0;
  /// Runs once, on the executor, when the plugin has gone, even if it already has; not if this end went first.
  virtual void on_lost(Callback callback) = 0;
};

/// All run on the executor.
struct NriRuntimeHooks {
  std::function<void(std::unique_ptr<RemoteNriPlugin>)> accept;
  /// Updates that a plugin sends unasked; gives back those that failed.
  std::function<plugin::ContainerUpdates(plugin::ContainerUpdates)> update;
  /// A sentence for the user: why a plugin was turned away, or what it asks for that is not modelled. May be empty.
  std::function<void(std::string)> warn;
  /// For a plugin to register, and to answer each call.
  Duration time_limit = 10s;
};

/// Listens for as long as it lives; plugins that it has handed out stay connected. It and they must go before their
/// reactor and executor do.
class NriServer {
 public:
  virtual ~NriServer() = default;
};

/// The runtime's side of NRI, on a Unix socket whose path may be of any length, in place of any stale one.
Result<std::unique_ptr<NriServer>> serve_nri(Reactor& reactor, Executor& executor, const std::string& path,
                                             NriRuntimeHooks hooks);

}  // namespace fauxlet::wire
