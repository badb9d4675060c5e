#include "sim/world/webhook_route.hpp"

#include <fmt/format.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {
namespace {

struct Endpoint {
  Machine* machine;
  std::string pod_uid;
  int port;
};

/// 0 if the pod has no port of that name.
int port_number(const kube::Pod& pod, const Json& target) {
  for (const Json& container : pod.all_containers()) {
    const Json& named = container["ports"].item_with("name", target.str());
    if (!named.is_null()) return static_cast<int>(named["containerPort"].integer());
  }
  return static_cast<int>(target.integer());
}

std::vector<Endpoint> endpoints_of(Cluster& cluster, const kube::Object& service, int service_port) {
  std::vector<Endpoint> endpoints;
  const Json& selector = service.spec()["selector"];
  for (const kube::Pod pod : cluster.objects().peek_all(kube::kPods)) {
    Machine* machine = cluster.machine(pod.node_name());
    const bool selected = pod.ns() == service.ns() && !selector.empty() && kube::has_labels(pod.labels(), selector);
    if (!selected || !pod.ready() || pod.deleting() || machine == nullptr) continue;
    for (const Json& port : service.spec()["ports"].items()) {
      const int target = port_number(pod, port["targetPort"]);
      if (port["port"].integer() == service_port && target != 0) endpoints.push_back({machine, pod.uid(), target});
    }
  }
  return endpoints;
}

}  // namespace

Task<Result<Json>> call_webhook(Cluster& cluster, fakes::apiserver::WebhookAddress address, Json review) {
  const kube::Object service = cluster.objects().peek(kube::kServices, address.service);
  if (!service) co_return Error{fmt::format("service \"{}\" not found", address.service.name)};
  const std::vector<Endpoint> endpoints = endpoints_of(cluster, service, address.port);
  if (endpoints.empty())
    co_return Error{fmt::format("no endpoints available for service \"{}\"", address.service.name)};

  World& world = cluster.world();
  const std::string_view requester = world.actor();
  const Endpoint& chosen = endpoints[world.executor().random().below(endpoints.size())];
  const HttpRequest request{.method = "POST", .path = address.path, .body = review.dump()};
  const Result<HttpResponse> response =
      co_await chosen.machine->runtime().http(world.executor(), chosen.pod_uid, chosen.port, request, 30s);
  world.act_for(requester);

  if (!response) co_return response.error();
  if (response->status != 200)
    co_return Error{fmt::format("the server responded with the status code {}", response->status)};
  co_return parse_json(response->body);
}

}  // namespace fauxlet::sim
