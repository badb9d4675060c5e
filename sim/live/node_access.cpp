#include "sim/live/node_access.hpp"

#include <fmt/format.h>

#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

namespace front = fakes::apiserver::http;

/// The way there leads through the node's kubelet.
Result<fakes::runtime::Runtime*> runtime_on(Cluster& cluster, const std::string& node) {
  Machine* machine = cluster.machine(node);
  if (machine != nullptr && machine->kubelet().running()) return &machine->runtime();
  return Error{fmt::format("dial tcp {}:10250: connect: connection refused", node)};
}

}  // namespace

front::Nodes node_access(Cluster& cluster) {
  front::Nodes nodes;
  nodes.logs = [&cluster](const front::ContainerAddress& container, bool follow,
                          fakes::LogReader reader) -> Result<Subscription> {
    const auto runtime = runtime_on(cluster, container.node);
    if (!runtime) return runtime.error();
    return (*runtime)->read_log(container.id, follow, std::move(reader));
  };
  nodes.exec = [&cluster](const front::ContainerAddress& container,
                          fakes::ExecRequest request) -> Result<std::unique_ptr<fakes::ExecSession>> {
    const auto runtime = runtime_on(cluster, container.node);
    if (!runtime) return runtime.error();
    return (*runtime)->exec(container.id, std::move(request));
  };
  return nodes;
}

}  // namespace fauxlet::sim
