#include "sim/world/webhook_route.hpp"

#include <fmt/format.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "sim/live/surroundings.hpp"
#include "sim/world/cluster.hpp"
#include "src/wire/http/url.hpp"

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

using fakes::apiserver::WebhookAddress;

Task<Result<HttpResponse>> post_over_tls(World& world, WebhookCaller::Server server, WebhookAddress address,
                                         HttpRequest request) {
  server.authority = address.ca_bundle;
  request.path = fmt::format("{}?timeout={}s", request.path.empty() ? "/" : request.path, address.timeout / 1s);
  const Subscription waiting = world.surroundings()->keep_busy();
  co_return co_await world.surroundings()->webhooks().post(world.executor(), server, request, address.timeout);
}

Task<Result<HttpResponse>> post_to_url(World& world, WebhookAddress address, HttpRequest request) {
  const Result<wire::http::Url> url = wire::http::parse_url(address.url);
  if (!url) co_return url.error();
  request.path = url->target;
  const WebhookCaller::Server server{.host = url->host, .port = url->port};
  co_return co_await post_over_tls(world, server, address, request);
}

Task<Result<HttpResponse>> post_to_service(Cluster& cluster, WebhookAddress address, HttpRequest request) {
  const kube::Object service = cluster.objects().peek(kube::kServices, address.service);
  if (!service) co_return Error{fmt::format("service \"{}\" not found", address.service.name)};
  const std::vector<Endpoint> endpoints = endpoints_of(cluster, service, address.port);
  if (endpoints.empty())
    co_return Error{fmt::format("no endpoints available for service \"{}\"", address.service.name)};

  World& world = cluster.world();
  const Endpoint& chosen = endpoints[world.executor().random().below(endpoints.size())];
  fakes::runtime::Runtime& runtime = chosen.machine->runtime();
  if (!runtime.has_real_port(chosen.pod_uid, chosen.port))
    co_return co_await runtime.http(world.executor(), chosen.pod_uid, chosen.port, request, 30s);

  const WebhookCaller::Server server{
      .host = fmt::format("{}.{}.svc", service.name(), service.ns()),
      .port = address.port,
      .endpoint = fmt::format("{}:{}", chosen.pod_uid, chosen.port),
      .dial = [&runtime, chosen] { return runtime.connect(chosen.pod_uid, chosen.port); }};
  co_return co_await post_over_tls(world, server, address, request);
}

}  // namespace

Task<Result<Json>> call_webhook(Cluster& cluster, WebhookAddress address, Json review) {
  World& world = cluster.world();
  // The name may be that of a pod's route, which can end before the answer comes.
  const std::string requester(world.actor());
  const HttpRequest request{.method = "POST", .path = address.path, .body = review.dump()};
  Task<Result<HttpResponse>> call =
      address.url.empty() ? post_to_service(cluster, address, request) : post_to_url(world, address, request);
  const Result<HttpResponse> response = co_await call;
  world.act_for(requester);

  if (!response) co_return response.error();
  if (response->status != 200)
    co_return Error{fmt::format("the server responded with the status code {}", response->status)};
  co_return parse_json(response->body);
}

}  // namespace fauxlet::sim
