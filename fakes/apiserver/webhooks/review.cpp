#include "fakes/apiserver/webhooks/review.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/future.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

Task<> forward_reply(Task<Result<Json>> exchange, Promise<Result<Json>> reply) {
  Result<Json> answer = co_await exchange;
  reply.set(std::move(answer));
}

WebhookAddress address_of(const Json& client_config, Duration timeout) {
  const Json& service = client_config["service"];
  return {.service = {service["namespace"].str(), service["name"].str()},
          .port = static_cast<int>(service["port"].integer()),
          .path = service["path"].str(),
          .url = client_config["url"].str(),
          .ca_bundle = decode_base64(client_config["caBundle"].str()).value_or(""),
          .timeout = timeout};
}

std::string url_of(const WebhookAddress& address) {
  if (!address.url.empty()) return address.url;
  return fmt::format("https://{}.{}.svc:{}{}", address.service.name, address.service.ns, address.port, address.path);
}

}  // namespace

Task<Result<Json>> send_review(Backend& backend, ReviewCall call, Json request) {
  const bool out_of_reach =
      !call.client_config.has("service") && backend.platform.outside() == nullptr && !backend.settings.stands_alone;
  if (out_of_reach) {
    backend.platform.record(
        NotModelled{fmt::format("the webhook {} has a URL and no Service, so calls to it fail", call.webhook)});
  }
  if (out_of_reach || !backend.webhook_transport) co_return Error{"connection refused"};

  Executor& executor = backend.platform.executor();
  const Json uid = executor.random().uuid();
  Json review;
  review.set("apiVersion", call.api_version).set("kind", call.kind).set("request", request.set("uid", uid));
  const WebhookAddress address = address_of(call.client_config, call.timeout);

  const Promise<Result<Json>> reply(executor);
  const Timer limit =
      executor.after(call.timeout, Wait::Deadline, [reply] { reply.set(Error{"context deadline exceeded"}); });
  executor.spawn(forward_reply(backend.webhook_transport(address, review), reply));
  Future<Result<Json>> pending = reply.future();
  const Result<Json> answer = co_await pending;
  if (!answer) {
    co_return Error{
        fmt::format("Post \"{}?timeout={}s\": {}", url_of(address), call.timeout / 1s, answer.error().message)};
  }
  const Json& response = (*answer)["response"];
  if (response.is_null()) co_return Error{"received invalid webhook response: webhook response was absent"};
  if (response["uid"] == uid) co_return response;
  co_return Error{fmt::format("received invalid webhook response: expected response.uid={}, got {}", quote(uid.str()),
                              quote(response["uid"].str()))};
}

}  // namespace fauxlet::fakes::apiserver
