#include "fakes/apiserver/rbac/claim_status.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "fakes/apiserver/rbac/authorizer.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

std::set<std::string> drivers_with_changed_status(const Json& devices, const Json& old_devices) {
  std::set<std::string> drivers;
  const auto add_those_missing = [&](const Json& from, const Json& in) {
    for (const Json& device : from.items()) {
      if (!in.contains(device)) drivers.insert(device["driver"].str());
    }
  };
  add_those_missing(devices, old_devices);
  add_those_missing(old_devices, devices);
  return drivers;
}

/// True for a service account whose token is bound to the one node to which the claim is allocated.
bool is_on_allocated_node(const kube::User& user, const kube::ResourceClaim& claim) {
  const Json& nodes = user.extra["authentication.kubernetes.io/node-name"];
  return user.name.starts_with("system:serviceaccount:") && nodes.size() == 1 &&
         claim.allocation()["nodeSelector"] == kube::selector_for_node(nodes.item(0).str());
}

}  // namespace

void authorize_claim_status(const ObjectReader& objects, const kube::User& user, kube::Verb verb,
                            const kube::ResourceClaim& claim, const kube::ResourceClaim& old, FieldErrors& errors) {
  const kube::Resource& claims = kube::kResourceClaims;
  const std::string plain_verb(to_string(verb));
  if (claim.allocation() != old.allocation() || claim.status()["reservedFor"] != old.status()["reservedFor"]) {
    const Access access{plain_verb, claims.group, claims.plural, "binding", "", "", ""};
    if (!allows(objects, user, access)) {
      errors.forbidden(FieldPath("status").child("allocation"),
                       fmt::format(R"(changing status.allocation or status.reservedFor requires )"
                                   R"(resource="resourceclaims/binding", verb="{}" permission: {})",
                                   plain_verb, denial(claims, user, access).message));
    }
  }
  if (!claim.allocated()) return;

  for (const std::string& driver : drivers_with_changed_status(claim.status()["devices"], old.status()["devices"])) {
    std::vector<std::string> verbs = {"arbitrary-node:" + plain_verb};
    if (is_on_allocated_node(user, claim)) verbs.insert(verbs.begin(), "associated-node:" + plain_verb);
    const auto access_by = [&](const std::string& each) {
      return Access{each, claims.group, claims.plural, "driver", claim.ns(), driver, ""};
    };
    if (std::ranges::any_of(verbs, [&](const std::string& each) { return allows(objects, user, access_by(each)); }))
      continue;
    errors.forbidden(
        FieldPath("status").child("devices"),
        fmt::format(R"(changing status.devices requires resource="resourceclaims/driver", verb="[{}]" permission: {})",
                    join(verbs, " "), denial(claims, user, access_by(verbs.front())).message));
  }
}

}  // namespace fauxlet::fakes::apiserver
