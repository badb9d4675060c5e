#include "fakes/apiserver/http/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "fakes/apiserver/backend.hpp"
#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/tls/secrets.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

Json name_and_uid(const kube::Object& object) { return Json::map({{"name", object.name()}, {"uid", object.uid()}}); }

/// The claim "kubernetes.io".
Json private_claims(const Store& store, const kube::Object& account, const kube::Object& bound) {
  Json claims = Json::map({{"namespace", account.ns()}, {"serviceaccount", name_and_uid(account)}});
  if (!bound) return claims;
  claims.set(to_lower(bound.kind()), name_and_uid(bound));
  if (const std::string& name = bound.spec()["nodeName"].str(); !name.empty()) {
    const kube::Object node = store.find(kube::kNodes, {"", name});
    claims.set("node", node ? name_and_uid(node) : Json::map({{"name", name}}));
  }
  return claims;
}

Json extra_of(const Json& claims) {
  Json extra = Json::map({{std::string(kUidExtra), claims["kubernetes.io"]["serviceaccount"]["uid"]}});
  extra.edit("authentication.kubernetes.io/credential-id").push("JTI=" + claims["jti"].str());
  for (const char* kind : {"pod", "node"}) {
    for (const auto& [member, value] : claims["kubernetes.io"][kind].members()) {
      extra.edit(fmt::format("authentication.kubernetes.io/{}-{}", kind, member)).push(value);
    }
  }
  return extra;
}

std::int64_t unix_seconds(Time time) {
  return std::chrono::floor<std::chrono::seconds>(time.time_since_epoch()).count();
}

std::string token_id() {
  const std::string hex = wire::tls::encode_hex(wire::tls::random_bytes(16));
  return fmt::format("{}-{}-{}-{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 4), hex.substr(16, 4),
                     hex.substr(20));
}

}  // namespace

Tokens::Tokens(Backend& backend) : backend_(backend), admin_(issue_for(kube::User::privileged("admin"), nullptr)) {}

std::string Tokens::issue_for(kube::User user, std::shared_ptr<Route> route) {
  std::string token = wire::tls::random_token();
  keep(token, {.bearer = {std::move(user), std::move(route), {}}});
  return token;
}

kube::ApiResult<Tokens::Bond> Tokens::bond_to(const TokenSpec& spec) const {
  Bond bond{nullptr, {spec.account.ns, spec.bound_name}, ""};
  for (const kube::Resource* resource : {&kube::kPods, &kube::kSecrets, &kube::kNodes}) {
    if (resource->kind == spec.bound_kind) bond.resource = resource;
  }
  if (bond.resource == nullptr) {
    return refusal::bad_request("cannot bind a token to an object of type " + spec.bound_kind);
  }
  if (!bond.resource->namespaced) bond.key.ns.clear();
  const kube::Object object = backend_.store.find(*bond.resource, bond.key);
  if (!object) return refusal::not_found(*bond.resource, spec.bound_name);
  if (const std::string& runs_as = object.spec()["serviceAccountName"].str();
      *bond.resource == kube::kPods && runs_as != spec.account.name) {
    return refusal::bad_request(
        fmt::format("cannot bind token for serviceaccount {} to pod running with different serviceaccount name.",
                    quote(spec.account.name)));
  }
  if (!spec.bound_uid.empty() && spec.bound_uid != object.uid()) {
    return refusal::conflict(
        *bond.resource, spec.bound_name,
        fmt::format("the UID in the bound object reference ({}) does not match the UID in record", spec.bound_uid));
  }
  bond.uid = object.uid();
  return bond;
}

kube::ApiResult<std::string> Tokens::issue(const TokenSpec& spec) {
  const kube::Object account = backend_.store.find(kube::kServiceAccounts, spec.account);
  if (!account) return refusal::not_found(kube::kServiceAccounts, spec.account.name);
  const Time now = backend_.platform.executor().now();
  Grant grant{{kube::User::service_account(account.ns(), account.name()), spec.route, spec.audiences},
              {{&kube::kServiceAccounts, spec.account, account.uid()}},
              now + spec.lifetime};
  if (spec.audiences.empty()) grant.bearer.audiences.push_back(backend_.settings.token_issuer);

  kube::Object bound;
  if (!spec.bound_kind.empty()) {
    const kube::ApiResult<Bond> bond = bond_to(spec);
    if (!bond) return bond.error();
    bound = backend_.store.find(*bond->resource, bond->key);
    grant.bonds.push_back(*bond);
  }

  const Json claims = Json::map({{"aud", Json::list_from(grant.bearer.audiences)},
                                 {"exp", unix_seconds(now + spec.lifetime)},
                                 {"iat", unix_seconds(now)},
                                 {"nbf", unix_seconds(now)},
                                 {"iss", backend_.settings.token_issuer},
                                 {"jti", token_id()},
                                 {"sub", grant.bearer.user.name},
                                 {"kubernetes.io", private_claims(backend_.store, account, bound)}});
  grant.bearer.user.extra = extra_of(claims);
  std::string token = fmt::format("{}.{}.{}", wire::tls::encode_base64_url(R"({"alg":"RS256","kid":"fauxlet"})"),
                                  wire::tls::encode_base64_url(claims.dump()), wire::tls::random_token());
  keep(token, std::move(grant));
  return token;
}

const Bearer* Tokens::find(std::string_view token) const {
  const auto found = grants_.find(wire::tls::sha256(token));
  return found != grants_.end() && holds(found->second) ? &found->second.bearer : nullptr;
}

std::vector<std::string> Tokens::audiences_of(const Bearer& bearer) const {
  return bearer.audiences.empty() ? std::vector{backend_.settings.token_issuer} : bearer.audiences;
}

bool Tokens::is_for_this_server(const Bearer& bearer) const {
  return std::ranges::count(audiences_of(bearer), backend_.settings.token_issuer) > 0;
}

Json Tokens::review(const Json& spec) const {
  const auto refused = [](std::string why) { return Json::map({{"user", Json::map()}, {"error", std::move(why)}}); };
  const Bearer* bearer = find(spec["token"].str());
  if (bearer == nullptr) return refused("invalid bearer token");

  const Json asked = spec.has("audiences") ? spec["audiences"] : Json::list({backend_.settings.token_issuer});
  Json shared = Json::list();
  for (const std::string& audience : audiences_of(*bearer)) {
    if (asked.contains(audience)) shared.push(audience);
  }
  if (shared.empty()) {
    return refused(fmt::format("[invalid bearer token, token audiences {} is invalid for the target audiences {}]",
                               Json::list_from(audiences_of(*bearer)).dump(), asked.dump()));
  }
  return Json::map({{"authenticated", true}, {"user", user_info(bearer->user)}, {"audiences", shared}});
}

bool Tokens::holds(const Grant& grant) const {
  if (grant.expiry && *grant.expiry < backend_.platform.executor().now()) return false;
  return std::ranges::all_of(grant.bonds, [this](const Bond& bond) {
    return backend_.store.find(*bond.resource, bond.key).uid() == bond.uid;
  });
}

/// By its digest, so that the time of a look-up tells nothing of a token.
void Tokens::keep(const std::string& token, Grant grant) {
  if (grants_.size() >= size_at_next_sweep_) {
    std::erase_if(grants_, [this](const auto& entry) { return !holds(entry.second); });
    size_at_next_sweep_ += grants_.size();
  }
  grants_.emplace(wire::tls::sha256(token), std::move(grant));
}

}  // namespace fauxlet::fakes::apiserver::http
