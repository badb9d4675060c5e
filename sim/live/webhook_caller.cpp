#include "sim/live/webhook_caller.hpp"

#include "fauxlet/core/future.hpp"

namespace fauxlet::sim {
namespace {

/// Pods and certificates come and go, and nothing tells which clients are still of use.
constexpr std::size_t kMostClients = 64;
constexpr std::size_t kLongestReview = std::size_t{16} << 20U;

}  // namespace

Result<wire::http::Client*> WebhookCaller::client_for(const WebhookServer& server, const Executor& clock) {
  const auto key = std::tuple(server.host, server.port, server.authority, server.endpoint);
  if (const auto known = clients_.find(key); known != clients_.end()) return &known->second;
  const auto tls = wire::tls::Context::for_client(
      {.authority = server.authority, .clock = [&clock] { return clock.now(); }}, server.host);
  if (!tls) return Error{"unable to load root certificates: " + tls.error().message};
  if (clients_.size() >= kMostClients) clients_.clear();
  const wire::http::ClientOptions options{
      .host = server.host, .port = server.port, .tls = *tls, .dial = server.dial, .body_bytes = kLongestReview};
  return &clients_.try_emplace(key, reactor_, options).first->second;
}

Task<Result<HttpResponse>> WebhookCaller::post(Executor& caller, WebhookServer server, HttpRequest request,
                                               Duration limit) {
  const Result<wire::http::Client*> client = client_for(server, caller);
  if (!client) co_return client.error();
  wire::http::Request message{.method = request.method, .target = request.path, .body = std::move(request.body)};
  message.headers.add("Content-Type", "application/json");
  message.headers.add("Accept", "application/json, */*");
  message.headers.add("User-Agent", "kube-apiserver-admission");

  const Promise<Result<wire::http::Response>> answered(caller);
  const wire::Handle call = (*client)->send(
      std::move(message), limit, [answered](Result<wire::http::Response> answer) { answered.set(std::move(answer)); });
  Future<Result<wire::http::Response>> pending = answered.future();
  Result<wire::http::Response> response = co_await pending;
  if (!response) co_return response.error();
  co_return HttpResponse{response->status, std::move(response->body)};
}

}  // namespace fauxlet::sim
