#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/http/streams/upgrade.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/http/client.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr Duration kTimeForAnswer = 1h;

/// The name in a proxy's path: "NAME", "NAME:PORT" or "SCHEME:NAME:PORT".
struct ProxiedName {
  static kube::ApiResult<ProxiedName> parse(const std::string& text) {
    std::vector<std::string> parts = split(text, ':');
    if (parts.size() == 1) parts.emplace_back();
    if (parts.size() == 2) parts.insert(parts.begin(), "http");
    if (parts.size() != 3 || parts[1].empty() || (parts[0] != "http" && parts[0] != "https" && !parts[0].empty()))
      return refusal::bad_request(fmt::format("invalid request {}", quote(text)));
    return ProxiedName{parts[0] == "https", parts[1], parts[2]};
  }

  bool secure = false;
  std::string name;
  std::string port;
};

kube::ApiError unavailable(std::string message) { return {503, "ServiceUnavailable", std::move(message), {}}; }

kube::ApiResult<PodPort> port_of_pod(const kube::Pod& pod, const std::string& port) {
  const std::string& address = pod.status()["podIP"].str();
  if (address.empty()) return refusal::bad_request("address not allowed");
  if (!port.empty()) {
    const std::int64_t number = parse_integer(port).value_or(0);
    if (number < 1 || number > UINT16_MAX) return unavailable(fmt::format("invalid port {}", quote(port)));
    return PodPort{address, static_cast<int>(number)};
  }
  for (const Json& container : pod.containers()) {
    if (const Json& first = container["ports"].item(0); !first.is_null())
      return PodPort{address, static_cast<int>(first["containerPort"].integer())};
  }
  return PodPort{address, 80};
}

kube::ApiResult<PodPort> port_of_service(FrontState& front, const kube::Object& service, const std::string& port) {
  const std::optional<std::int64_t> number = parse_integer(port);
  for (const Json& entry : service.spec()["ports"].items()) {
    if (number ? entry["port"].integer() != *number : entry["name"].str() != port) continue;
    const std::vector<PodPort> ready = front.nodes.endpoints(service, static_cast<int>(entry["port"].integer()));
    if (!ready.empty()) return ready[front.proxied_requests++ % ready.size()];
    return unavailable(fmt::format("no endpoints available for service {}", quote(service.name())));
  }
  if (number) return unavailable(fmt::format("no service port {} found for service {}", port, quote(service.name())));
  return unavailable(fmt::format("no endpoints available for service {}", quote(service.name())));
}

/// Without those that concern one connection, and the caller's credentials.
wire::http::Headers end_to_end(wire::http::Headers headers) {
  for (const char* name : {"Connection", "Keep-Alive", "Content-Length", "Transfer-Encoding", "Te", "Trailer", "Expect",
                           "Authorization", "Proxy-Authorization"}) {
    headers.remove(name);
  }
  return headers;
}

/// Splits the target, still escaped, after the word "proxy" that follows the object's name.
std::pair<std::string, std::string> split_target(const std::string& target) {
  constexpr int kSlashesBeforeTail = 7;
  std::size_t end = 0;
  for (int slash = 0; slash < kSlashesBeforeTail && end < target.size() && target[end] == '/'; ++slash)
    end = std::min(target.find_first_of("/?", end + 1), target.size());
  return {target.substr(0, end), target.compare(end, 1, "/") == 0 ? target.substr(end) : "/" + target.substr(end)};
}

kube::ApiResult<> relay(Visit& visit, const PodPort& port, bool secure) {
  wire::http::ClientOptions options{.host = port.address, .port = port.port, .idle_connections = 0};
  options.dial = [dial = visit.front.nodes.dial, port] { return dial(port); };
  if (secure) {
    // As in Kubernetes, the pod's certificate is not verified.
    const auto tls = wire::tls::Context::for_client({.skip_verify = true}, port.address);
    if (!tls) return refusal::internal(tls.error().message);
    options.tls = *tls;
  }
  const auto [prefix, tail] = split_target(visit.http().target);
  wire::http::Request request{visit.http().method, tail, end_to_end(visit.http().headers), visit.http().body};
  request.headers.set("X-Forwarded-Uri", prefix + tail.substr(0, tail.find('?')));

  const std::shared_ptr<wire::http::Exchange> exchange = visit.exchange;
  const auto brake = std::make_shared<wire::http::Brake>();
  const auto begun = std::make_shared<bool>(false);
  wire::http::ResponseHandlers handlers{.brake = brake};
  handlers.on_head = [exchange, begun, prefix = prefix](wire::http::Response head) {
    if (const std::string_view place = head.headers.get("Location"); place.starts_with('/') && !place.starts_with("//"))
      head.headers.set("Location", prefix + std::string(place));
    *begun = true;
    exchange->begin(head.status, end_to_end(std::move(head.headers)));
  };
  handlers.on_data = [exchange, brake](std::string_view bytes) {
    exchange->write(bytes);
    if (exchange->unsent() > kMostWaitingBytes) brake->hold(true);
  };
  handlers.on_end = [exchange, begun](const Result<>& how) {
    if (how) return exchange->end();
    if (*begun) return exchange->abort();
    const Json status = unavailable("error trying to reach service: " + how.error().message).to_status();
    exchange->respond({503, {{"Content-Type", std::string(kJsonType)}}, status.dump() + "\n"});
  };
  wire::http::Client client(*visit.front.nodes.reactor, std::move(options));
  const auto call =
      std::make_shared<wire::Handle>(client.stream(std::move(request), kTimeForAnswer, std::move(handlers)));
  // The call lasts as long as this callback, which goes when the answer is complete or the client has left.
  exchange->on_drained([call, brake] { brake->hold(false); });
  return {};
}

}  // namespace

kube::ApiResult<> serve_proxy(Visit& visit, const kube::Request& request) {
  FrontState& front = visit.front;
  const auto named = ProxiedName::parse(request.key.name);
  if (!named) return named.error();
  const kube::Object object = front.backend.store.find(request.resource, {request.key.ns, named->name});
  if (!object) return refusal::not_found(request.resource, named->name);
  if (!front.nodes.dial) return refusal::not_modelled(front.backend.platform, request.resource.plural + "/proxy");
  if (!visit.header("Upgrade").empty())
    return refusal::not_modelled(front.backend.platform, "an upgrade of a connection through a proxy");
  const auto port =
      request.resource == kube::kPods ? port_of_pod(object, named->port) : port_of_service(front, object, named->port);
  if (!port) return port.error();
  return relay(visit, *port, named->secure);
}

}  // namespace fauxlet::fakes::apiserver::http
