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

Task<Result<HttpResponse>> post_over_tls(const ReviewPoster& post, WebhookServer server, const WebhookAddress& address,
                                         HttpRequest request) {
  server.authority = address.ca_bundle;
  request.path = fmt::format("{}?timeout={}s", cleaned(request.path), address.timeout / 1s);
  return post(std::move(server), std::move(request), address.timeout);
}

ReviewPoster poster_of(World& world) {
  return [&world](WebhookServer server, HttpRequest request, Duration limit) {
    return world.exterior()->post_review(world.executor(), std::move(server), std::move(request), limit);
  };
}

Result<Json> review_in(const Result<HttpResponse>& response) {
  if (!response) return response.error();
  if (response->status != 200)
    return Error{fmt::format("the server responded with the status code {}", response->status)};
  return parse_json(response->body);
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
  const ReviewPoster post = poster_of(world);
  co_return co_await post_over_tls(post, server, address, request);
}

}  // namespace

Task<Result<Json>> call_webhook(Cluster& cluster, WebhookAddress address, Json review) {
  World& world = cluster.world();
  const fakes::ComponentId& requester = world.actor();
  Result<Json> answer = Json();
  if (address.url.empty()) {
    const HttpRequest request{.method = "POST", .path = address.path, .body = review.dump()};
    const Result<HttpResponse> response = co_await post_to_service(cluster, address, request);
    answer = review_in(response);
  } else {
    const ReviewPoster post = poster_of(world);
    answer = co_await call_webhook_at_url(post, address, review);
  }
  world.act_for(requester);
  co_return answer;
}

Task<Result<Json>> call_webhook_at_url(ReviewPoster post, WebhookAddress address, Json review) {
  const Result<wire::http::Url> url = wire::http::parse_url(address.url);
  if (!url) co_return url.error();
  const HttpRequest request{.method = "POST", .path = url->target, .body = review.dump()};
  const WebhookServer server{.host = url->host, .port = url->port};
  const Result<HttpResponse> response = co_await post_over_tls(post, server, address, request);
  co_return review_in(response);
}

}  // namespace fauxlet::sim
