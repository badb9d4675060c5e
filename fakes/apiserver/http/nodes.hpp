#pragma once

#include <functional>
#include <memory>
#include <string>

#include "fakes/platform/container_streams.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/kube/object.hpp"

namespace fauxlet::fakes::apiserver::http {

/// One run of a container, as its pod's status names it.
struct ContainerAddress {
  std::string node;
  kube::Key pod;
  std::string name;
  /// The runtime's, without the scheme that the status puts before it.
  std::string id;
};

/// What the server asks of kubelets. The front chooses the container, and applies `tailLines` and the like.
/// A function that is left empty is refused as not modelled.
struct Nodes {
  /// Gives every line so far before it returns. To follow, it gives later lines too while the subscription lives;
  /// that is inactive if none will come.
  std::function<Result<Subscription>(const ContainerAddress& container, bool follow, LogReader reader)> logs;
  std::function<Result<std::unique_ptr<ExecSession>>(const ContainerAddress& container, ExecRequest request)> exec;
};

}  // namespace fauxlet::fakes::apiserver::http
