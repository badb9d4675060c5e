#include <optional>
#include <string>
#include <utility>

#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

FieldErrors validate_question(const Json& spec, bool about_self, const std::string& ns) {
  FieldErrors errors;
  const FieldPath path("spec");
  const Json& about = spec["resourceAttributes"];
  if (spec.has("resourceAttributes") == spec.has("nonResourceAttributes")) {
    errors.invalid(path.child("resourceAttributes"), about,
                   "exactly one of nonResourceAttributes or resourceAttributes must be specified");
  }
  if (!about_self && spec["user"].empty() && spec["groups"].empty()) {
    errors.invalid(path.child("user"), "", "at least one of user or group must be specified");
  }
  if (!ns.empty() && about["namespace"] != ns) {
    errors.invalid(path.child("resourceAttributes").child("namespace"), about["namespace"].str(),
                   "must match metadata.namespace");
  }
  return errors;
}

Json rules_status(const ObjectReader& objects, const kube::User& user, const std::string& ns) {
  Json status = Json::map({{"resourceRules", Json::list()}, {"nonResourceRules", Json::list()}, {"incomplete", false}});
  for (const Json& rule : rules_of_user(objects, user, ns)) {
    status.edit(rule.has("nonResourceURLs") ? "nonResourceRules" : "resourceRules").push(rule);
  }
  return status;
}

}  // namespace

Answer review(Call& call) {
  kube::ApiResult<Json> review = read_body(call);
  if (!review) return review.error();
  const std::string& kind = call.served->resource.kind;
  if (kind == "SelfSubjectReview")
    return call.respond(201, review->set_at({"status", "userInfo"}, user_info(call.user)));

  const Json spec = (*review)["spec"];
  if (kind == "TokenReview") {
    if (spec["token"].empty()) return refusal::bad_request("token is required for TokenReview in authentication");
    const auto& verify = call.backend.tokens.review;
    const Json unknown = Json::map({{"user", Json::map()}, {"error", "invalid bearer token"}});
    return call.respond(201, review->set("status", verify ? verify(spec) : unknown));
  }
  if (kind == "SelfSubjectRulesReview") {
    if (spec["namespace"].empty()) return refusal::bad_request("no namespace on request");
    return call.respond(201,
                        review->set("status", rules_status(call.backend.store, call.user, spec["namespace"].str())));
  }

  const bool about_self = kind == "SelfSubjectAccessReview";
  const FieldErrors errors = validate_question(spec, about_self, call.request.key.ns);
  if (!errors.empty()) return call.invalid(errors, "");

  const kube::User subject = about_self ? call.user : kube::User{spec["user"].str(), spec["groups"].strings(), {}};
  const Json& attributes = spec[spec.has("resourceAttributes") ? "resourceAttributes" : "nonResourceAttributes"];
  return call.respond(201, review->set("status", access_verdict(call.backend.store, subject, attributes)));
}

}  // namespace fauxlet::fakes::apiserver
