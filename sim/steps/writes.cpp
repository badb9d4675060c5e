#include "sim/steps/writes.hpp"

#include <fmt/format.h>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/kube/selectors.hpp"
#include "src/core/merge_diff.hpp"

namespace fauxlet::sim {
namespace {

/// Creates the object, or patches what has changed since it was last applied, which an annotation tells.
kube::Request as_client_side_apply(Runner& runner, kube::Request request) {
  constexpr const char* kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";
  const kube::Object present = runner.cluster().objects().peek(request.resource, request.key);
  const std::string applied = request.body.dump();
  request.body =
      merge_patch_between(parse_json(present.annotations()[kLastApplied].str()).value_or(Json()), request.body);
  request.body.set_at({"metadata", "annotations", kLastApplied}, applied);
  request.verb = present ? kube::Verb::Patch : kube::Verb::Create;
  request.patch_type = kube::PatchType::Merge;
  request.force = false;
  return request;
}

}  // namespace

ExpectedAnswer::ExpectedAnswer(const Field& refused) {
  static const Shape kStatus = sketch_shape(R"({
      apiVersion: string, kind: string, status: string, code: integer, reason: string, message: string,
      details: {name: string, group: string, kind: string, uid: string, retryAfterSeconds: integer,
                causes: [{reason: string, message: string, field: string}]}})");
  if (!refused.given()) return;
  if (refused.json() == Json::map() || refused.json() == Json::list())
    refused.fail("an empty refused would take any refusal, even one for a misspelling; say which, such as {code: 422}");
  refusal_.emplace(refused, kStatus);
}

void ExpectedAnswer::judge(const kube::ApiResult<>& outcome, std::string_view what) const {
  if (outcome) {
    if (refusal_) fail_step(fmt::format("the API server accepted {}, but should have refused it", what));
    return;
  }
  const kube::ApiError& error = outcome.error();
  if (!refusal_)
    fail_step(fmt::format("the API server refused {} with {} {}: {}", what, error.code, error.reason, error.message));
  if (refusal_->matches(error.to_status())) return;
  throw reports::Failure{.code = "step",
                         .message = fmt::format("the API server refused {}, but not as expected", what),
                         .details = {error.message},
                         .comparison = refusal_->compare(error.to_status())};
}

kube::ApiResult<> success_of(const kube::ApiResult<kube::Response>& response) {
  if (!response) return response.error();
  return {};
}

kube::ApiResult<> apply_manifest(Runner& runner, const Json& manifest, RepeatedItems repeats) {
  const kube::Object object(manifest);
  const bool is_binding = object.kind() == "Binding" && object.api_version() == "v1";
  const std::optional<kube::Resource> resource =
      is_binding ? kube::kPods : runner.cluster().objects().find_resource(object.api_version(), object.kind());
  if (!resource) {
    return kube::ApiError{
        404, "NotFound",
        fmt::format("no matches for kind \"{}\" in version \"{}\"", object.kind(), object.api_version())};
  }

  kube::Request request{.verb = kube::Verb::Create,
                        .resource = *resource,
                        .key = key_within(*resource, object.ns(), object.name()),
                        .body = manifest,
                        .field_validation = kube::FieldValidation::Strict};
  if (is_binding) {
    request.subresource = "binding";
  } else if (!object.name().empty()) {
    request.verb = kube::Verb::Patch;
    request.patch_type = kube::PatchType::Apply;
    request.force = true;
  }
  kube::ApiResult<> applied = success_of(runner.send(request));
  // Server-side apply takes them for a malformed request.
  if (!applied && applied.error().code == 400 && request.force && repeats == RepeatedItems::Allowed) {
    if (runner.send(as_client_side_apply(runner, std::move(request)))) applied = {};
  }
  // What follows a namespace usually needs its service account.
  if (*resource == kube::kNamespaces || *resource == kube::kCustomResourceDefinitions) runner.finish(Wait::Work);
  return applied;
}

std::vector<kube::Object> objects_labelled(Runner& runner, const kube::Resource& resource, const std::string& ns,
                                           const Json& labels) {
  std::vector<kube::Object> objects = runner.cluster().objects().peek_all(resource);
  std::erase_if(objects, [&](const kube::Object& object) {
    return (!ns.empty() && object.ns() != ns) || !kube::has_labels(object.labels(), labels);
  });
  return objects;
}

}  // namespace fauxlet::sim
