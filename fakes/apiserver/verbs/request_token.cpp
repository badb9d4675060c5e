#include <cstdint>
#include <string>

#include "fakes/apiserver/refusals.hpp"
#include "fakes/apiserver/verbs/draft.hpp"
#include "fakes/apiserver/verbs/verbs.hpp"

namespace fauxlet::fakes::apiserver {

Answer request_token(Call& call) {
  static const kube::Resource kTokenRequests{"authentication.k8s.io", "v1", "tokenrequests", "TokenRequest", true};
  const TokenService& tokens = call.backend.tokens;
  if (!tokens.issue) return refusal::not_modelled(call.backend.platform, "serviceaccounts/token without HTTP");
  const kube::Key& account = call.request.key;
  Json& body = call.request.body;
  FieldErrors errors;
  if (const Json& name = body["metadata"]["name"]; !name.empty() && name != account.name) {
    errors.invalid(FieldPath("metadata.name"), name, "must match the service account name if specified");
  }
  if (body.is_map()) body.set_at({"metadata", "name"}, account.name);
  kube::ApiResult<Json> request = read_body_as(call, kTokenRequests);
  if (!request) return request.error();
  if (!call.collection().find(account)) return refusal::not_found(kube::kServiceAccounts, account.name);

  Json spec = (*request)["spec"];
  const std::int64_t seconds = spec["expirationSeconds"].integer(3600);
  const FieldPath path("spec.expirationSeconds");
  if (seconds < 600) errors.invalid(path, seconds, "may not specify a duration less than 10 minutes");
  if (seconds > std::int64_t{1} << 32U)
    errors.invalid(path, seconds, "may not specify a duration larger than 2^32 seconds");
  if (!errors.empty()) return errors.to_api_error(kTokenRequests.group, kTokenRequests.kind, "");
  if (spec.has("boundObjectRef") && spec["boundObjectRef"]["kind"].empty()) {
    return refusal::bad_request("cannot bind a token to an object without a kind");
  }
  spec.set("expirationSeconds", seconds);
  if (spec["audiences"].empty()) spec.set("audiences", Json::list({call.backend.settings.token_issuer}));

  const kube::ApiResult<std::string> token = tokens.issue(account, spec);
  if (!token) return token.error();
  request->set("spec", spec).set_at({"metadata", "creationTimestamp"}, format_time(call.now()));
  request->set("status", Json::map({{"token", *token},
                                    {"expirationTimestamp", format_time(call.now() + from_seconds(seconds))}}));
  return call.respond(201, *request);
}

}  // namespace fauxlet::fakes::apiserver
