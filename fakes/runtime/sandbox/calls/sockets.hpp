#pragma once

#include <functional>
#include <optional>
#include <string>

#include "fakes/runtime/sandbox/networks.hpp"
#include "fakes/runtime/sandbox/system_calls.hpp"

namespace fauxlet::fakes::runtime::sandbox {

struct BindWatcher {
  /// Whether something that the kernel does not know of holds the port.
  std::function<bool(int port)> is_taken;
  /// After a bind of a fixed port that has succeeded, or has found it in use.
  std::function<void(int port, bool bound)> on_bind;
};

/// Binds the caller's TCP sockets for it, and so learns the outcome.
CallHandler watch_binds(BindWatcher watcher);

/// The way to an address of the cluster.
struct Route {
  /// Null if there is no way.
  const RealNetwork* from = nullptr;
  std::string address;
  int port = 0;
  /// The errno where the network has no route.
  int refusal = 0;
};

/// None for an IPv4 address that is not the cluster's.
using Router = std::function<std::optional<Route>(const std::string& address, int port, bool tcp)>;

/// For a process in this machine's network: a socket that is aimed at the cluster is exchanged for one in it.
CallHandlers lead_into_cluster(const Router& router);

}  // namespace fauxlet::fakes::runtime::sandbox
