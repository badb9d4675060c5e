#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "fakes/host/host.hpp"
#include "fakes/host/real/confined_root.hpp"
#include "fakes/host/real/node_servers.hpp"
#include "fakes/host/real/outside_listeners.hpp"
#include "fakes/host/sockets.hpp"

namespace fauxlet::fakes::host {

/// Joins a node to outside programs: its disk is a real folder, and its sockets are real where they can see them.
class Bridge final : public RealSockets {
 public:
  /// Moves the node's disk.
  static Result<std::shared_ptr<Bridge>> open(Host& host);
  /// The root is that of the host's disk.
  Bridge(Host& host, const ConfinedRoot& root);

  /// As `Host::share`.
  Result<std::string> share(const std::string& path);

 private:
  bool is_shared(const std::string& path) const override;
  Result<> serve(const std::string& path, const Listener& listener) override { return servers_.open(path, listener); }
  bool serves(const std::string& path) const override { return servers_.serves(path); }
  std::optional<Listener> dial(const std::string& path) override { return listeners_.dial(path); }
  void pursue(const std::string& path) override { listeners_.pursue(path); }
  void on_file(const std::string& path, bool present) override;
  void hang_up() override;

  Host& host_;
  const ConfinedRoot& root_;
  std::set<std::string> shared_;
  OutsideListeners listeners_;
  NodeServers servers_;
};

}  // namespace fauxlet::fakes::host
