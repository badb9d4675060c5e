#include "fakes/apiserver/webhooks/webhooks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/custom/conversion_webhook.hpp"
#include "fakes/apiserver/kinds/versions.hpp"
#include "fakes/apiserver/patch/patches.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/webhooks/candidate.hpp"
#include "fakes/apiserver/webhooks/review.hpp"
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

Task<Result<Json>> ask_webhook(Backend& backend, const Json& webhook, Json request) {
  return send_review(backend,
                     {webhook["name"].str(), webhook["clientConfig"], from_seconds(webhook["timeoutSeconds"].integer()),
                      "admission.k8s.io/v1", "AdmissionReview"},
                     std::move(request));
}

/// Puts the objects of a write into the request, in the version that it names, if only a webhook can convert them.
Task<kube::ApiResult<>> convert_reviewed(Backend& backend, const admission::Attributes& write, Json& request) {
  const std::string api_version = write.resource.group + "/" + request["kind"]["version"].str();
  for (const bool is_old : {false, true}) {
    kube::Object object = is_old ? write.old_object : write.object;
    const kube::ApiResult<> converted = co_await convert_object(backend, write.resource, api_version, object);
    if (!converted) co_return converted;
    request.set(is_old ? "oldObject" : "object", object.json());
  }
  co_return kube::ApiResult<>();
}

kube::ApiError denial_by(const Json& webhook, const Json& status) {
  const std::string& why = status[status["message"].empty() ? "reason" : "message"].str();
  return {static_cast<int>(std::clamp<std::int64_t>(status["code"].integer(), 400, 599)), status["reason"].str(),
          fmt::format("admission webhook {} denied the request{}", quote(webhook["name"].str()),
                      why.empty() ? " without explanation" : ": " + why),
          status["details"]};
}

/// `shown` is the object in the version that the webhook was sent. A patched object is left in that version.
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
  write.object = kube::Object(*std::move(patched));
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
  Result<Json> request = request_for(backend, webhook, write);
  if (!request && !fails_open) co_return refusal::forbidden(write.resource, write.key.name, request.error().message);
  if (!request || request->is_null()) co_return kube::ApiResult<>();

  const ServedPointer served = backend.catalog.find(write.resource);
  const bool converts = served && served->conversion && write.subresource != "scale";
  if (converts) {
    const kube::ApiResult<> converted = co_await convert_reviewed(backend, write, *request);
    if (!converted) co_return refusal::internal(converted.error().message);
  }
  const Result<Json> response = co_await ask_webhook(backend, webhook, *request);
  if (!response) {
    backend.platform.executor().reach(kWebhookFailed);
    if (fails_open) co_return kube::ApiResult<>();
    co_return refusal::internal(fmt::format("failed calling webhook {}: failed to call webhook: {}",
                                            quote(webhook["name"].str()), response.error().message));
  }
  for (const Json& warning : (*response)["warnings"].items()) write.warnings.push_back(warning.str());
  if (!(*response)["allowed"].boolean()) {
    backend.platform.executor().reach(kWebhookDenied);
    co_return denial_by(webhook, (*response)["status"]);
  }
  if (kind != WebhookKind::Mutating) co_return kube::ApiResult<>();
  const std::string api_version = write.object.api_version();
  const kube::ApiResult<> mutated = apply_mutation(webhook, (*request)["object"], *response, write);
  if (!mutated || !write.object) co_return mutated;
  if (converts) co_return co_await convert_object(backend, write.resource, api_version, write.object);
  write.object = kube::Object(converted_to(api_version, write.object.json()));
  co_return mutated;
}

}  // namespace

bool has_webhooks(Backend& backend, WebhookKind kind) {
  return !backend.store.of(configurations_of(kind)).objects().empty() &&
         backend.settings.runs_plugin(kind == WebhookKind::Mutating ? "MutatingAdmissionWebhook"
                                                                    : "ValidatingAdmissionWebhook");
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
