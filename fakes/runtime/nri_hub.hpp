#pragma once

#include <functional>
#include <set>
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
    std::function<std::vector<plugin::NriPod>()> pods;
    /// Those that have not exited.
    std::function<std::vector<plugin::NriContainer>()> containers;
    std::function<void(const plugin::ContainerUpdate&)> update;
    /// A plugin of this name now knows of every container.
    std::function<void(const std::string& plugin)> synchronized;
  };
  /// Gets the container as the plugins want it, or their refusal; says whether it now exists.
  using Commit = std::function<bool(const Result<plugin::NriContainer>&)>;

  NriHub(host::Host& host, Hooks hooks);

  /// Opens the socket; for each boot.
  void listen();
  /// Drops every plugin.
  void hang_up();

  /// Whether anybody would hear of a container's creation, stop or removal.
  bool in_use() const { return !plugins_.empty() || turn_.locked(); }
  bool wants(plugin::NriEvent event) const;
  /// The names of the plugins that are connected.
  std::set<std::string> connected() const;
  /// The names of those that have been, and are not now.
  std::set<std::string> absent() const;

  /// `commit` is called before any later event.
  void create(plugin::NriContainer container, Commit commit);
  void stopped(plugin::NriContainer container);
  void removed(plugin::NriContainer container);
  /// The future, for `waiter`, gives the first plugin's error. The event is told whether or not it is awaited.
  Future<Result<>> tell(Executor& waiter, plugin::NriEvent event, plugin::NriContainer subject);

 private:
  Task<> admit(host::NriConnection connection);
  Task<> run_create(plugin::NriContainer container, Commit commit);
  Task<> run_stop(plugin::NriContainer container);
  Task<> run_remove(plugin::NriContainer container);
  Task<> run_event(plugin::NriEvent event, plugin::NriContainer subject, Promise<Result<>> done);
  template <class T>
  Task<plugin::RpcResult<T>> call(host::NriConnection connection, host::Method<T> method);
  void drop(const host::NriConnection& connection, const std::string& reason);
  /// Gives back those that failed. One for a container that is not there does not fail.
  plugin::ContainerUpdates apply(plugin::ContainerUpdates updates) const;

  host::Host& host_;
  Executor& executor_;
  Hooks hooks_;
  Mutex turn_;
  /// By index and name.
  std::vector<host::NriConnection> plugins_;
  std::set<std::string> ever_connected_;
  Subscription listening_;
};

}  // namespace fauxlet::fakes::runtime
