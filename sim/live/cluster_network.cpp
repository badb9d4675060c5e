#include "sim/live/cluster_network.hpp"

#include <algorithm>
#include <cerrno>

#include "fakes/host/addresses.hpp"
#include "fakes/host/network.hpp"
#include "fakes/platform/finding_kinds.hpp"
#include "fakes/platform/outside.hpp"
#include "fakes/runtime/endpoints.hpp"
#include "fakes/runtime/sandbox/sandbox_manager.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/world/cluster.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim {
namespace {

constexpr Duration kTimeForLinkedAnswer = 1min;
constexpr int kBadGateway = 502;

Task<> ask_linked_port(fakes::host::PortCall call, std::shared_ptr<wire::http::Exchange> exchange) {
  const wire::http::Request& asked = exchange->request();
  HttpRequest request{asked.method, asked.target, asked.body};
  Result<HttpResponse> response = co_await fakes::host::call_http(std::move(call), std::move(request));
  if (!response) response = HttpResponse{kBadGateway, response.error().message + "\n"};
  exchange->respond({.status = response->status, .body = std::move(response->body)});
}

Machine* machine_with(Cluster& cluster, const std::string& address) {
  const int number = fakes::host::node_number_of(address);
  const auto& nodes = cluster.spec().nodes;
  return number > 0 && std::cmp_less_equal(number, nodes.size())
             ? cluster.machine(nodes[static_cast<std::size_t>(number - 1)].name)
             : nullptr;
}

}  // namespace

std::shared_ptr<fakes::host::Network> ClusterNetwork::network_at(const std::string& address) const {
  Machine* machine = machine_with(cluster_, address);
  return machine != nullptr ? machine->runtime().network_at(address) : nullptr;
}

std::optional<ClusterNetwork::Port> ClusterNetwork::forwarded(const std::string& node, int port) {
  const std::vector<kube::Object> pods = cluster_.objects().peek_all(kube::kPods);
  for (const kube::Pod pod : pods) {
    const std::string& address = pod.status()["podIP"].str();
    if (pod.node_name() != node || pod.host_network() || !network_at(address)) continue;
    for (const Json& container : pod.all_containers()) {
      for (const Json& entry : container["ports"].items()) {
        if (entry["hostPort"].integer() == port && entry["protocol"] == "TCP")
          return Port{address, static_cast<int>(entry["containerPort"].integer())};
      }
    }
  }
  for (const kube::Object& service : cluster_.objects().peek_all(kube::kServices)) {
    for (const Json& entry : service.spec()["ports"].items()) {
      if (entry["nodePort"].integer() != port) continue;
      auto endpoints = fakes::runtime::endpoints_of(service, static_cast<int>(entry["port"].integer()), pods);
      if (service.spec()["externalTrafficPolicy"] == "Local")
        std::erase_if(endpoints, [&](const auto& endpoint) { return endpoint.pod.node_name() != node; });
      if (endpoints.empty()) continue;
      const fakes::runtime::Endpoint& chosen = endpoints[forwarded_connections_++ % endpoints.size()];
      return Port{chosen.pod.status()["podIP"].str(), chosen.port};
    }
  }
  return std::nullopt;
}

Result<int> ClusterNetwork::gateway_to(const Port& port, const fakes::runtime::sandbox::RealNetwork& hub) {
  std::unique_ptr<wire::http::Server>& gateway = gateways_[port];
  if (gateway) return gateway->port();
  auto listener = hub.listen("127.0.0.1", 0);
  if (!listener) return listener.error();
  World& world = cluster_.world();
  const auto pass_on = [this, &world, port](std::shared_ptr<wire::http::Exchange> exchange) {
    const fakes::host::PortCall call{&world, &world.executor(), network_at(port.first), port.second,
                                     kTimeForLinkedAnswer};
    if (!call.network) return exchange->abort();
    world.executor().spawn(ask_linked_port(call, std::move(exchange)));
  };
  if (world.outside() == nullptr) return Error{"the ports of linked code are closed in a simulation that is kept"};
  gateway = std::make_unique<wire::http::Server>(world.outside()->reactor(), std::move(*listener),
                                                 wire::http::ServerOptions{}, pass_on);
  return gateway->port();
}

std::optional<ClusterNetwork::Route> ClusterNetwork::route(const std::string& address, int port, bool tcp) {
  if (!fakes::host::is_cluster_address(address, static_cast<int>(cluster_.spec().nodes.size()))) return std::nullopt;
  Route route{.address = address, .port = port, .refusal = EHOSTUNREACH};
  const auto hub = cluster_.sandboxes().hub();
  if (!hub) {
    cluster_.world().record(fakes::NotModelled{"No address of the cluster can be reached: " + hub.error().message});
    return route;
  }
  route.from = *hub;
  if (!network_at(address)) return route;
  route.refusal = ECONNREFUSED;
  if (!tcp) return route;

  Port target{address, port};
  const fakes::host::Host& node = machine_with(cluster_, address)->host();
  if (address == node.address()) target = forwarded(node.name(), port).value_or(target);
  const auto network = network_at(target.first);
  const fakes::host::PortBinding* holder = network ? network->holder(target.second) : nullptr;
  if (holder != nullptr && !holder->real) target = {"127.0.0.1", gateway_to(target, **hub).value_or(0)};
  std::tie(route.address, route.port) = target;
  return route;
}

void ClusterNetwork::exempt_from_proxies(wire::Environment& environment) const {
  const auto names_a_proxy = [](const auto& variable) {
    const std::string name = to_lower(variable.first);
    return name == "http_proxy" || name == "https_proxy" || name == "all_proxy";
  };
  if (std::ranges::none_of(environment, names_a_proxy)) return;
  const std::string ranges = join(fakes::host::cluster_ranges(static_cast<int>(cluster_.spec().nodes.size())), ",");
  std::string& lower = environment["no_proxy"];
  std::string& upper = environment["NO_PROXY"];
  // Clients read one and fall back on the other.
  if (lower.empty()) lower = upper;
  if (upper.empty()) upper = lower;
  for (std::string* exempt : {&lower, &upper}) {
    if (*exempt != "*") *exempt += exempt->empty() ? ranges : "," + ranges;
  }
}

void ClusterNetwork::guard_command(wire::Descriptor listener, fakes::runtime::sandbox::CallHandlers calls) {
  commands_.remove_if([](const auto& earlier) { return earlier.finished(); });
  commands_.emplace_back(cluster_.world().outside()->reactor(), std::move(listener), std::move(calls));
}

void ClusterNetwork::note_unguarded_command() {
  cluster_.world().record(fakes::Noticed{
      &fakes::kNoEffect,
      "This machine gives fauxlet no seccomp listener, so a command that dials the address of a pod or node reaches "
      "whatever machine has it."});
}

Result<wire::Descriptor> ClusterNetwork::connect(const std::string& address, int port) {
  const Route way = route(address, port, true).value_or(Route{.refusal = EHOSTUNREACH});
  if (way.from != nullptr) {
    if (auto socket = way.from->connect(way.address, way.port)) return socket;
  }
  return wire::system_error("dial tcp " + wire::join_host_port(address, port) + ": connect", way.refusal);
}

Result<wire::Descriptor> ClusterNetwork::connect_inside(const kube::Pod& pod, int port) {
  Machine* machine = cluster_.machine(pod.node_name());
  if (machine != nullptr && machine->runtime().has_real_port(pod.uid(), port))
    return machine->runtime().connect_inside(pod.uid(), port);
  return connect(pod.status()["podIP"].str(), port);
}

}  // namespace fauxlet::sim
