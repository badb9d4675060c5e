#include "src/admission/module/webhook.hpp"

#include <fmt/format.h>

#include <string_view>

#include "fauxlet/core/json_text.hpp"

namespace fauxlet::admission {
namespace {

constexpr std::string_view kModulePath = "/validate-kmm-sigs-x-k8s-io-v1beta1-module";
constexpr std::string_view kNamespacePath = "/validate--v1-namespace";

Result<> validate_namespace_deletion(const kube::Object& doomed) {
  if (!doomed.labels().has(kContainsModulesLabel)) return {};
  return Error{
      fmt::format("namespace {} contains Modules; delete them first, so that they can be unloaded", doomed.name())};
}

}  // namespace

HttpResponse review_for_modules(const HttpRequest& request, int minor_version) {
  if (request.path != kModulePath && request.path != kNamespacePath) return {404, "404 page not found\n"};
  const Json asked = parse_json(request.body).value_or(Json())["request"];
  if (!asked["uid"].is_string()) return {400, "the body is no AdmissionReview with a request\n"};

  const kube::Object old(asked["oldObject"]);
  const Result<> verdict = request.path == kModulePath
                               ? validate_module(kube::Object(asked["object"]), old, minor_version)
                               : validate_namespace_deletion(old);
  Json response = Json::map({{"uid", asked["uid"]}, {"allowed", verdict.ok()}});
  if (!verdict)
    response.set("status", Json::map({{"code", 403}, {"reason", "Forbidden"}, {"message", verdict.error().message}}));
  return {
      200,
      Json::map({{"apiVersion", "admission.k8s.io/v1"}, {"kind", "AdmissionReview"}, {"response", response}}).dump()};
}

}  // namespace fauxlet::admission
