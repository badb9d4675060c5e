#include "fakes/apiserver/webhooks/webhooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/kinds/dra/conversion.hpp"
#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/webhooks/candidate.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

const Probe kWebhookDenied("apiserver/webhook-denied", "An admission webhook refused a write");
const Probe kWebhookFailed("apiserver/webhook-failed", "An admission webhook could not be called, or did not answer");

const kube::Resource& configurations_of(WebhookKind kind) {
  static const kube::Resource kMutating{std::string(kAdmissionGroup), "v1", "mutatingwebhookconfigurations", "", false};
  static const kube::Resource kValidating{std::string(kAdmissionGroup), "v1", "validatingwebhookconfigurations", "",
                                          false};
  return kind == WebhookKind::Mutating ? kMutating : kValidating;
}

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

/// The `response` of the AdmissionReview that comes back in time.
Task<Result<Json>> ask_webhook(Backend& backend, Json webhook, Json request) {
  const Json& service = webhook["clientConfig"]["service"];
  const bool out_of_reach = service.is_null() && backend.platform.outside() == nullptr;
  if (out_of_reach) {
    backend.platform.record(NotModelled{
        fmt::format("the webhook {} has a URL and no Service, so calls to it fail", webhook["name"].str())});
  }
  if (out_of_reach || !backend.webhook_transport) co_return Error{"failed to call webhook: connection refused"};

  Executor& executor = backend.platform.executor();
  const Json uid = executor.random().uuid();
  Json review;
  review.set("apiVersion", "admission.k8s.io/v1")
      .set("kind", "AdmissionReview")
      .set("request", request.set("uid", uid));
  const std::int64_t seconds = webhook["timeoutSeconds"].integer();
  const WebhookAddress address = address_of(webhook["clientConfig"], from_seconds(seconds));

  const Promise<Result<Json>> reply(executor);
  const Timer limit =
      executor.after(from_seconds(seconds), Wait::Deadline, [reply] { reply.set(Error{"context deadline exceeded"}); });
  executor.spawn(forward_reply(backend.webhook_transport(address, review), reply));
  Future<Result<Json>> pending = reply.future();
  const Result<Json> answer = co_await pending;
  if (!answer) {
    co_return Error{fmt::format("failed to call webhook: Post \"{}?timeout={}s\": {}", url_of(address), seconds,
                                answer.error().message)};
  }
  const Json& response = (*answer)["response"];
  if (response.is_null()) co_return Error{"received invalid webhook response: webhook response was absent"};
  if (response["uid"] == uid) co_return response;
  co_return Error{fmt::format("received invalid webhook response: expected response.uid={}, got {}", quote(uid.str()),
                              quote(response["uid"].str()))};
}

kube::ApiError denial_by(const Json& webhook, const Json& status) {
  const std::string& why = status[status["message"].empty() ? "reason" : "message"].str();
  return {static_cast<int>(std::clamp<std::int64_t>(status["code"].integer(), 400, 599)), status["reason"].str(),
          fmt::format("admission webhook {} denied the request{}", quote(webhook["name"].str()),
                      why.empty() ? " without explanation" : ": " + why),
          status["details"]};
}

/// `shown` is the object in the version that the webhook was sent.
kube::ApiResult<> apply_mutation(const Json& webhook, const Json& shown, const Json& response,
                                 admission::Attributes& write) {
  if (response["patch"].empty()) return {};
  const Result<Json> operations = parse_json(decode_base64(response["patch"].str()).value_or(""));
  const std::string name = quote(webhook["name"].str());
  if (!operations) return refusal::internal(fmt::format("admission webhook {} sent an unreadable patch", name));
  if (operations->is_list() && operations->empty()) return {};
  if (!write.object) {
    return refusal::internal(fmt::format(
        "admission webhook {} attempted to modify the object, which is not supported for this operation", name));
  }
  kube::ApiResult<Json> patched = json_patch(shown, *operations);
  if (!patched) return refusal::internal(fmt::format("admission webhook {}: {}", name, patched.error().message));
  write.object = kube::Object(converted_to(write.object.api_version(), *std::move(patched)));
  return {};
}

/// The request to send; null if the webhook is not for this write.
Result<Json> request_for(const Backend& backend, const Json& webhook, const admission::Attributes& write) {
  const Candidate candidate(backend, write);
  const std::optional<std::string> version = candidate.match_rules(webhook["rules"], webhook["matchPolicy"]);
  if (!version || !candidate.match_selectors(webhook)) return Json();
  if (webhook.has("matchConditions")) {
    const Result<bool> matched = match_conditions(webhook["matchConditions"], candidate.bindings(*version, Json()));
    if (!matched) return matched.error();
    if (!*matched) return Json();
  }
  return candidate.request(*version);
}

Task<kube::ApiResult<>> call_webhook(Backend& backend, WebhookKind kind, Json webhook, admission::Attributes& write) {
  const bool fails_open = webhook["failurePolicy"] == "Ignore";
  const Result<Json> request = request_for(backend, webhook, write);
  if (!request && !fails_open) co_return refusal::forbidden(write.resource, write.key.name, request.error().message);
  if (!request || request->is_null()) co_return kube::ApiResult<>();

  const Result<Json> response = co_await ask_webhook(backend, webhook, *request);
  if (!response) {
    backend.platform.executor().reach(kWebhookFailed);
    if (fails_open) co_return kube::ApiResult<>();
    co_return refusal::internal(
        fmt::format("failed calling webhook {}: {}", quote(webhook["name"].str()), response.error().message));
  }
  for (const Json& warning : (*response)["warnings"].items()) write.warnings.push_back(warning.str());
  if (!(*response)["allowed"].boolean()) {
    backend.platform.executor().reach(kWebhookDenied);
    co_return denial_by(webhook, (*response)["status"]);
  }
  if (kind != WebhookKind::Mutating) co_return kube::ApiResult<>();
  co_return apply_mutation(webhook, (*request)["object"], *response, write);
}

}  // namespace

bool has_webhooks(Backend& backend, WebhookKind kind) {
  return !backend.store.of(configurations_of(kind)).objects().empty();
}

Task<kube::ApiResult<>> call_webhooks(Backend& backend, WebhookKind kind, admission::Attributes& write) {
  // A broken webhook must not be able to prevent its own repair.
  if (write.resource.group == kAdmissionGroup) co_return kube::ApiResult<>();

  // Those that want another look, with the object as they left it.
  std::vector<std::pair<Json, kube::Object>> reinvocable;
  const std::vector<kube::Object> configurations = backend.store.all(configurations_of(kind), "");
  for (const kube::Object& configuration : configurations) {
    for (const Json& webhook : configuration.json()["webhooks"].items()) {
      const kube::ApiResult<> admitted = co_await call_webhook(backend, kind, webhook, write);
      if (!admitted) co_return admitted;
      if (webhook["reinvocationPolicy"] == "IfNeeded") reinvocable.emplace_back(webhook, write.object);
    }
  }
  for (const std::pair<Json, kube::Object>& again : reinvocable) {
    if (again.second == write.object) continue;
    const kube::ApiResult<> admitted = co_await call_webhook(backend, kind, again.first, write);
    if (!admitted) co_return admitted;
  }
  co_return kube::ApiResult<>();
}

}  // namespace fauxlet::fakes::apiserver
