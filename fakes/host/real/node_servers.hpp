#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "fakes/host/host.hpp"
#include "fakes/host/real/confined_root.hpp"
#include "fakes/host/sockets.hpp"

namespace fauxlet::wire {
class RemoteNriPlugin;
}

namespace fauxlet::fakes::host {

/// The real servers through which outside programs reach a node's kubelet and runtime.
class NodeServers {
 public:
  NodeServers(Host& host, const ConfinedRoot& root) : host_(host), root_(root) {}
  NodeServers(const NodeServers&) = delete;
  NodeServers& operator=(const NodeServers&) = delete;
  ~NodeServers();

  /// Makes the socket file, in place of any other.
  Result<> open(const std::string& path, const Listener& listener);
  bool serves(const std::string& path) const { return servers_.contains(path); }
  /// Its file has gone.
  void close(const std::string& path) { servers_.erase(path); }
  /// Closes those whose component has ended. Their files stay, as after any crash.
  void close_abandoned();

 private:
  struct Server {
    std::shared_ptr<Peer> owner;
    std::unique_ptr<Channel> inward;
    std::shared_ptr<void> socket;
  };
  struct NriClient {
    Subscription open = Subscription::open();
    std::shared_ptr<wire::RemoteNriPlugin> remote;
  };

  Result<std::shared_ptr<void>> serve_grpc(const std::string& address, const Listener& listener, Channel& inward);
  Result<std::shared_ptr<void>> serve_nri(const std::string& address, const Listener& listener);
  void accept_nri(const Listener& listener, std::shared_ptr<wire::RemoteNriPlugin> remote);

  Host& host_;
  const ConfinedRoot& root_;
  Subscription alive_ = Subscription::open();
  std::uint64_t last_id_ = 0;
  std::map<std::uint64_t, NriClient> nri_clients_;
  std::map<std::string, Server> servers_;
};

}  // namespace fauxlet::fakes::host
