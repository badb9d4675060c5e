#include "fakes/apiserver/http/identity.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr const char* kAnonymous = "system:anonymous";
constexpr const char* kAuthenticated = "system:authenticated";
constexpr const char* kUnauthenticated = "system:unauthenticated";
constexpr const char* kAuthenticationGroup = "authentication.k8s.io";

void add_standing_group(kube::User& user) {
  const auto is_standing = [](const std::string& group) {
    return group == kAuthenticated || group == kUnauthenticated;
  };
  if (std::ranges::none_of(user.groups, is_standing)) {
    user.groups.emplace_back(user.name == kAnonymous ? kUnauthenticated : kAuthenticated);
  }
}

kube::ApiResult<> authenticate(Visit& visit) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view credentials = trim(visit.header("Authorization"));
  if (const auto& client = visit.http().client; client && !client->common_name.empty()) {
    visit.user = {client->common_name, client->organizations, {}};
  } else if (to_lower(credentials.substr(0, kScheme.size())) == kScheme) {
    const Bearer* bearer = visit.front.tokens.find(credentials.substr(kScheme.size()));
    if (bearer == nullptr || !visit.front.tokens.is_for_this_server(*bearer)) {
      return kube::ApiError{401, "Unauthorized", "Unauthorized", {}};
    }
    visit.user = bearer->user;
    visit.route = bearer->route;
  } else {
    visit.user.name = kAnonymous;
  }
  add_standing_group(visit.user);
  return {};
}

Json impersonated_extra(const wire::http::Headers& headers) {
  constexpr std::string_view kPrefix = "impersonate-extra-";
  Json extra;
  for (const auto& [name, value] : headers) {
    if (name.size() <= kPrefix.size() || !to_lower(name).starts_with(kPrefix)) continue;
    const std::string key = to_lower(name).substr(kPrefix.size());
    extra.edit(to_lower(wire::http::unescape(key).value_or(key))).push(value);
  }
  return extra;
}

kube::ApiResult<> impersonate(Visit& visit) {
  const wire::http::Headers& headers = visit.http().headers;
  kube::User other{std::string(headers.get("Impersonate-User")), headers.all("Impersonate-Group"),
                   impersonated_extra(headers)};
  const std::string uid(headers.get("Impersonate-Uid"));
  if (other.name.empty()) {
    if (other.groups.empty() && other.extra.empty() && uid.empty()) return {};
    return refusal::bad_request("requested groups, extras or a UID without impersonating a user");
  }

  std::vector<Access> needed;
  const std::vector<std::string> parts = split(other.name, ':');
  const bool is_account = parts.size() == 4 && other.name.starts_with("system:serviceaccount:");
  needed.push_back(is_account ? Access{.resource = "serviceaccounts", .ns = parts[2], .name = parts[3]}
                              : Access{.resource = "users", .name = other.name});
  for (const std::string& group : other.groups) needed.push_back({.resource = "groups", .name = group});
  for (const auto& [key, values] : other.extra.members()) {
    for (const std::string& value : values.strings()) {
      needed.push_back({.group = kAuthenticationGroup, .resource = "userextras", .subresource = key, .name = value});
    }
  }
  if (!uid.empty()) needed.push_back({.group = kAuthenticationGroup, .resource = "uids", .name = uid});
  for (Access& access : needed) {
    access.verb = "impersonate";
    if (auto allowed = authorize(visit.front.backend.store, visit.user, access); !allowed) return allowed;
  }

  if (is_account && other.groups.empty()) other.groups = kube::User::service_account(parts[2], parts[3]).groups;
  if (!uid.empty()) other.extra.set(kUidExtra, uid);
  add_standing_group(other);
  visit.user = std::move(other);
  return {};
}

}  // namespace

kube::ApiResult<> identify(Visit& visit) {
  const kube::ApiResult<> known = authenticate(visit);
  return known ? impersonate(visit) : known;
}

}  // namespace fauxlet::fakes::apiserver::http
