#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fakes/platform/container_streams.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/kube/object.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::fakes::apiserver::http {

/// One run of a container, as its pod's status names it.
struct ContainerAddress {
  std::string node;
  kube::Key pod;
  std::string name;
  /// The runtime's, without the scheme that the status puts before it.
  std::string id;
};

struct PodPort {
  std::string address;
  int port = 0;
};

/// What the server asks of kubelets. The front chooses the container, and applies `tailLines` and the like.
/// A function that is left empty is refused as not modelled.
struct Nodes {
  using Command =
      std::function<Result<std::unique_ptr<ExecSession>>(const ContainerAddress& container, ExecRequest request)>;

  /// Gives every line so far before it returns. To follow, it gives later lines too while the subscription lives;
  /// that is inactive if none will come.
  std::function<Result<Subscription>(const ContainerAddress& container, bool follow, LogReader reader)> logs;
  Command exec;
  Command attach;

  /// Each gives a socket that has begun to connect: to the pod's loopback from inside it, or to its address.
  std::function<Result<wire::Descriptor>(const kube::Object& pod, int port)> forward;
  std::function<Result<wire::Descriptor>(const PodPort& port)> dial;
  /// The ready pods behind a port of a Service.
  std::function<std::vector<PodPort>(const kube::Object& service, int port)> endpoints;
  /// Waits for those sockets.
  wire::Reactor* reactor = nullptr;
};

}  // namespace fauxlet::fakes::apiserver::http
