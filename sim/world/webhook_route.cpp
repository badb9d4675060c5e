#include "sim/world/webhook_route.hpp"

#include <fmt/format.h>

#include "fakes/runtime/endpoints.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/text.hpp"
#include "sim/world/cluster.hpp"
#include "src/wire/http/url.hpp"

namespace fauxlet::sim {
namespace {

using fakes::apiserver::WebhookAddress;

/// As Kubernetes's client sends it. envtest relies on that, since its URLs have two slashes before the path.
std::string cleaned(const std::string& path) {
  std::vector<std::string> segments = split(path, '/');
  std::erase(segments, "");
  return "/" + join(segments, "/");
}

Task<Result<HttpResponse>> post_over_tls(World& world, WebhookServer server, WebhookAddress address,
                                         HttpRequest request) {
  server.authority = address.ca_bundle;
  request.path = fmt::format("{}?timeout={}s", cleaned(request.path), address.timeout / 1s);
  co_return co_await world.exterior()->post_review(world.executor(), server, request, address.timeout);
}

Task<Result<HttpResponse>> post_to_url(World& world, WebhookAddress address, HttpRequest request) {
  const Result<wire::http::Url> url = wire::http::parse_url(address.url);
  if (!url) co_return url.error();
  request.path = url->target;
  const WebhookServer server{.host = url->host, .port = url->port};
  co_return co_await post_over_tls(world, server, address, request);
}

Task<Result<HttpResponse>> post_to_service(Cluster& cluster, WebhookAddress address, HttpRequest request) {
  const kube::Object service = cluster.objects().peek(kube::kServices, address.service);
  if (!service) co_return Error{fmt::format("service \"{}\" not found", address.service.name)};
  auto endpoints = fakes::runtime::endpoints_of(service, address.port, cluster.objects().peek_all(kube::kPods));
  std::erase_if(endpoints, [&](const auto& endpoint) { return cluster.machine(endpoint.pod.node_name()) == nullptr; });
  if (endpoints.empty())
    co_return Error{fmt::format("no endpoints available for service \"{}\"", address.service.name)};

  World& world = cluster.world();
  const fakes::runtime::Endpoint& chosen = endpoints[world.executor().random().below(endpoints.size())];
  fakes::runtime::Runtime& runtime = cluster.machine(chosen.pod.node_name())->runtime();
  if (!runtime.has_real_port(chosen.pod.uid(), chosen.port))
    co_return co_await runtime.http(world.executor(), chosen.pod.uid(), chosen.port, request, 30s);

  const WebhookServer server{.host = fmt::format("{}.{}.svc", service.name(), service.ns()),
                             .port = address.port,
                             .endpoint = fmt::format("{}:{}", chosen.pod.uid(), chosen.port),
                             .dial = [&runtime, chosen] { return runtime.connect(chosen.pod.uid(), chosen.port); }};
  co_return co_await post_over_tls(world, server, address, request);
}

}  // namespace

Task<Result<Json>> call_webhook(Cluster& cluster, WebhookAddress address, Json review) {
  World& world = cluster.world();
  const fakes::ComponentId& requester = world.actor();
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
