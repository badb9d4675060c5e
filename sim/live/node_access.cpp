#include "sim/live/node_access.hpp"

#include <fmt/format.h>

#include "fakes/platform/outside.hpp"
#include "fakes/runtime/endpoints.hpp"
#include "sim/live/cluster_network.hpp"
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

front::Nodes node_access(Cluster& cluster, ClusterNetwork& network, wire::Reactor& reactor) {
  front::Nodes nodes;
  nodes.logs = [&cluster](const front::ContainerAddress& container, bool follow,
                          fakes::LogReader reader) -> Result<Subscription> {
    const auto runtime = runtime_on(cluster, container.node);
    if (!runtime) return runtime.error();
    return (*runtime)->read_log(container.id, follow, std::move(reader));
  };
  const auto through_runtime = [&cluster](auto start) {
    return [&cluster, start](const front::ContainerAddress& container,
                             fakes::ExecRequest request) -> Result<std::unique_ptr<fakes::ExecSession>> {
      const auto runtime = runtime_on(cluster, container.node);
      if (!runtime) return runtime.error();
      return ((*runtime)->*start)(container.id, std::move(request));
    };
  };
  nodes.exec = through_runtime(&fakes::runtime::Runtime::exec);
  nodes.attach = through_runtime(&fakes::runtime::Runtime::attach);
  nodes.forward = [&cluster, &network](const kube::Pod& pod, int port) -> Result<wire::Descriptor> {
    if (const auto runtime = runtime_on(cluster, pod.node_name()); !runtime) return runtime.error();
    return network.connect_inside(pod, port);
  };
  nodes.dial = [&network](const front::PodPort& port) { return network.connect(port.address, port.port); };
  nodes.endpoints = [&cluster](const kube::Object& service, int port) {
    std::vector<front::PodPort> ports;
    for (const auto& [pod, target] :
         fakes::runtime::endpoints_of(service, port, cluster.objects().peek_all(kube::kPods)))
      ports.push_back({pod.status()["podIP"].str(), target});
    return ports;
  };
  nodes.reactor = &reactor;
  return nodes;
}

}  // namespace fauxlet::sim
