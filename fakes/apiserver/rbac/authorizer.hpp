#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fakes/apiserver/kind_rules.hpp"
#include "fauxlet/admission/plugin.hpp"
#include "fauxlet/kube/api_error.hpp"
#include "fauxlet/kube/request.hpp"

// Members of system:masters may do anything. So may those of system:nodes, as the Node authorizer is not modelled.
namespace fauxlet::fakes::apiserver {

/// Something that a user may be allowed to do: to a resource, or else to a URL.
struct Access {
  std::string verb;
  std::string group;
  std::string resource;
  std::string subresource;
  std::string ns;
  std::string name;
  std::string url;
};

bool allows(const ObjectReader& objects, const kube::User& user, const Access& access);

/// The 403 for an access that is not allowed.
kube::ApiError denial(const kube::Resource& resource, const kube::User& user, const Access& access);

kube::ApiResult<> authorize(const ObjectReader& objects, const kube::User& user, const kube::Request& request);
kube::ApiResult<> authorize(const ObjectReader& objects, const kube::User& user, const Access& access);
/// For a PUT or an apply that turns out to create its object.
kube::ApiResult<> authorize_creation(const ObjectReader& objects, const kube::User& user, const kube::Request& request);

/// Refuses a role or a binding that grants more than its writer holds.
kube::ApiResult<> refuse_escalation(const ObjectReader& objects, const admission::Attributes& write);

/// Records a new binding to a default role of Kubernetes that this server lacks.
void report_missing_default_role(const admission::Attributes& write, WriteContext& context);

/// The rules of the roles that the user is bound to, in this namespace or in all.
std::vector<Json> rules_of_user(const ObjectReader& objects, const kube::User& user, const std::string& ns);

/// The status of an access review, for its `resourceAttributes` or `nonResourceAttributes`.
Json access_verdict(const ObjectReader& objects, const kube::User& user, const Json& attributes);

/// Where a user's `extra` holds its UID, under a key that no client can give.
inline constexpr std::string_view kUidExtra = "Uid";

/// As reviews show a user.
Json user_info(const kube::User& user);

}  // namespace fauxlet::fakes::apiserver
