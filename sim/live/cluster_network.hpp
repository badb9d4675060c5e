#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "fakes/runtime/sandbox/calls/sockets.hpp"
#include "fauxlet/kube/pod.hpp"
#include "src/wire/http/server.hpp"
#include "src/wire/io/child.hpp"

namespace fauxlet::fakes::host {
class Network;
}

namespace fauxlet::sim {

class Cluster;

/// The way from beyond the cluster to its nodes, pods and Services.
class ClusterNetwork {
 public:
  using Route = fakes::runtime::sandbox::Route;

  explicit ClusterNetwork(Cluster& cluster) : cluster_(cluster) {}

  /// None for an address outside the cluster's ranges.
  std::optional<Route> route(const std::string& address, int port, bool tcp);
  /// Each gives a socket that has begun to connect. The second connects from inside the pod, to its loopback.
  Result<wire::Descriptor> connect(const std::string& address, int port);
  Result<wire::Descriptor> connect_inside(const kube::Pod& pod, int port);

  /// Adds the cluster's ranges to NO_PROXY if a proxy is set, since that is another machine.
  void exempt_from_proxies(wire::Environment& environment) const;
  /// Answers a command's calls for as long as any of its processes lives, since a daemon may outlast it.
  void guard_command(wire::Descriptor listener, fakes::runtime::sandbox::CallHandlers calls);
  /// Reports that a command's connections cannot be led here.
  void note_unguarded_command();

 private:
  using Port = std::pair<std::string, int>;

  /// Null unless a running node or a ready pod has the address.
  std::shared_ptr<fakes::host::Network> network_at(const std::string& address) const;
  /// The pod's port to which a node passes one of its own: a `hostPort`, or a Service's `nodePort`.
  std::optional<Port> forwarded(const std::string& node, int port);
  /// Serves the HTTP of a linked program's port on a real one of the hub, and returns that.
  Result<int> gateway_to(const Port& port, const fakes::runtime::sandbox::RealNetwork& hub);

  Cluster& cluster_;
  std::map<Port, std::unique_ptr<wire::http::Server>> gateways_;
  std::list<fakes::runtime::sandbox::CallInterceptor> commands_;
  std::size_t forwarded_connections_ = 0;
};

}  // namespace fauxlet::sim
