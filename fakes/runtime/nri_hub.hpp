#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/host/sockets.hpp"
#include "fauxlet/core/mutex.hpp"
#include "fauxlet/plugin/nri.hpp"

namespace fauxlet::fakes::runtime {

/// The runtime's side of NRI. It runs on the platform's executor, and handles one event at a time. A plugin that
/// has gone or takes too long is dropped, and the event goes on without it.
class NriHub {
 public:
  struct Hooks {
    /// Those that have not exited.
    std::function<std::vector<plugin::NriContainer>()> containers;
    std::function<void(const plugin::ContainerUpdate&)> update;
  };
  /// Gets the container as the plugins want it, or their refusal; says whether it now exists.
  using Commit = std::function<bool(const Result<plugin::NriContainer>&)>;

  NriHub(host::Host& host, Hooks hooks);

  /// Opens the socket; for each boot.
  void listen();

  /// `commit` is called before any later event, and at once if no plugin is connected.
  void create(plugin::NriContainer container, Commit commit);
  /// Whether anybody would hear of an event.
  bool in_use() const { return !plugins_.empty() || turn_.locked(); }
  void stopped(plugin::NriContainer container);
  void removed(plugin::NriContainer container);

 private:
  Task<> admit(host::NriConnection connection);
  Task<> run_create(plugin::NriContainer container, Commit commit);
  Task<> run_stop(plugin::NriContainer container);
  Task<> run_remove(plugin::NriContainer container);
  template <class T>
  Task<plugin::RpcResult<T>> call(host::NriConnection connection, host::Method<T> method);
  void drop(const host::NriConnection& connection, const std::string& reason);
  /// Gives back those that failed.
  plugin::ContainerUpdates update_unasked(plugin::ContainerUpdates updates) const;
  void apply(const plugin::ContainerUpdates& updates) const;

  host::Host& host_;
  Executor& executor_;
  Hooks hooks_;
  Mutex turn_;
  /// By index and name.
  std::vector<host::NriConnection> plugins_;
  Subscription listening_;
};

}  // namespace fauxlet::fakes::runtime
