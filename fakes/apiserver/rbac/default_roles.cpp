#include "fakes/apiserver/rbac/default_roles.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// Each may do all that those before it may.
constexpr std::array<std::string_view, 3> kUserFacingRoles = {"view", "edit", "admin"};

struct DefaultGrant {
  std::string_view role;
  std::string_view verbs;
  std::string_view group;
  std::string_view resources;
};

constexpr std::string_view kReading = "get list watch";
constexpr std::string_view kWriting = "create delete deletecollection patch update";

/// Of the resources that are served.
constexpr DefaultGrant kDefaultGrants[] = {
    {"view", kReading, "",
     "bindings configmaps endpoints events limitranges namespaces namespaces/status persistentvolumeclaims "
     "persistentvolumeclaims/status pods pods/log pods/status resourcequotas resourcequotas/status serviceaccounts "
     "services services/status"},
    {"view", kReading, "apps",
     "controllerrevisions daemonsets daemonsets/status deployments deployments/scale deployments/status replicasets "
     "replicasets/scale replicasets/status statefulsets statefulsets/scale statefulsets/status"},
    {"view", kReading, "batch", "cronjobs cronjobs/status jobs jobs/status"},
    {"view", kReading, "discovery.k8s.io", "endpointslices"},
    {"view", kReading, "networking.k8s.io", "ingresses ingresses/status networkpolicies"},
    {"view", kReading, "policy", "poddisruptionbudgets poddisruptionbudgets/status"},
    {"view", kReading, "resource.k8s.io", "resourceclaims resourceclaims/status resourceclaimtemplates"},
    {"edit", kReading, "", "pods/exec secrets"},
    {"edit", kWriting, "", "configmaps events persistentvolumeclaims pods pods/exec secrets serviceaccounts services"},
    {"edit", "create", "", "pods/eviction serviceaccounts/token"},
    {"edit", "impersonate", "", "serviceaccounts"},
    {"edit", kWriting, "apps",
     "daemonsets deployments deployments/scale replicasets replicasets/scale statefulsets statefulsets/scale"},
    {"edit", kWriting, "batch", "cronjobs jobs"},
    {"edit", kReading, "coordination.k8s.io", "leases"},
    {"edit", kWriting, "coordination.k8s.io", "leases"},
    {"edit", kWriting, "networking.k8s.io", "ingresses networkpolicies"},
    {"edit", kWriting, "policy", "poddisruptionbudgets"},
    {"edit", kWriting, "resource.k8s.io", "resourceclaims resourceclaimtemplates"},
    {"admin", "create", "authorization.k8s.io", "localsubjectaccessreviews"},
    {"admin", kReading, "rbac.authorization.k8s.io", "rolebindings roles"},
    {"admin", kWriting, "rbac.authorization.k8s.io", "rolebindings roles"},
};

std::array<kube::Object, kUserFacingRoles.size()> make_user_facing_roles() {
  std::array<kube::Object, kUserFacingRoles.size()> roles;
  Json role;
  for (std::size_t i = 0; i < roles.size(); ++i) {
    const std::string_view name = kUserFacingRoles.at(i);
    for (const DefaultGrant& grant : kDefaultGrants) {
      if (grant.role != name) continue;
      role.edit("rules").push(Json::map({{"apiGroups", Json::list({grant.group})},
                                         {"resources", Json::list_from(split(grant.resources, ' '))},
                                         {"verbs", Json::list_from(split(grant.verbs, ' '))}}));
    }
    Json selector;
    selector.set_at({"matchLabels", fmt::format("rbac.authorization.k8s.io/aggregate-to-{}", name)}, "true");
    role.edit_at({"aggregationRule", "clusterRoleSelectors"}).push(std::move(selector));
    roles.at(i) = kube::Object(role.set_at({"metadata", "name"}, name));
  }
  return roles;
}

}  // namespace

kube::Object user_facing_role(std::string_view name) {
  const auto* const found = std::ranges::find(kUserFacingRoles, name);
  if (found == kUserFacingRoles.end()) return {};
  thread_local const auto kMadeRoles = make_user_facing_roles();
  return kMadeRoles.at(static_cast<std::size_t>(found - kUserFacingRoles.begin()));
}

}  // namespace fauxlet::fakes::apiserver
