#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "fakes/host/real/confined_root.hpp"
#include "fakes/host/sockets.hpp"
#include "fakes/platform/outside.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {
class RemotePlugin;
}

namespace fauxlet::fakes::host {

/// The sockets that outside programs serve on a node, as listeners whose services are gRPC proxies. It connects only to
/// those that somebody on the node calls or waits for.
class OutsideListeners {
 public:
  OutsideListeners(Platform& platform, Sockets& sockets, const ConfinedRoot& root);
  OutsideListeners(const OutsideListeners&) = delete;
  OutsideListeners& operator=(const OutsideListeners&) = delete;
  ~OutsideListeners();

  /// None if nothing listens there now.
  std::optional<Listener> dial(const std::string& path);
  /// Dials for a while, since a server makes its file a moment before it listens.
  void pursue(const std::string& path);
  /// The file has gone. Calls under way may still be answered.
  void forget(const std::string& path) { retries_.erase(path); }
  /// Ends every connection, which cancels its calls and streams.
  void hang_up();

 private:
  struct Connection {
    Subscription open = Subscription::open();
    std::shared_ptr<Peer> peer;
    std::unique_ptr<wire::RemotePlugin> remote;
  };
  struct Retry {
    wire::Handle timer;
    /// Nothing dials until the timer fires.
    bool resting = false;
  };

  void try_again(const std::string& path, Duration pause);
  void on_lost(std::uint64_t id, const std::string& path);

  Platform& platform_;
  Outside& outside_;
  Sockets& sockets_;
  const ConfinedRoot& root_;
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, Connection> connections_;
  std::map<std::string, Retry> retries_;
};

}  // namespace fauxlet::fakes::host
