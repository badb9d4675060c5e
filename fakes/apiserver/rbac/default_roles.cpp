#include "fakes/apiserver/rbac/default_roles.hpp"

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// Lists are separated by spaces. Resources that begin with a slash are URLs.
struct DefaultGrant {
  /// Empty for the role of the grant before.
  std::string_view role;
  std::string_view verbs;
  std::string_view group;
  std::string_view resources;
  std::string_view name = {};
};

constexpr std::string_view kRbac = "rbac.authorization.k8s.io";
constexpr std::string_view kCertificates = "certificates.k8s.io";
constexpr std::string_view kReading = "get list watch";
constexpr std::string_view kWriting = "create delete deletecollection patch update";
constexpr std::string_view kEverything = "create delete deletecollection get list patch update watch";
constexpr std::string_view kEditing = "get list patch update watch";
constexpr std::string_view kReporting = "create patch update";
constexpr std::string_view kAuthenticationReader = "extension-apiserver-authentication-reader";

constexpr DefaultGrant kDefaultGrants[] = {
    {"system:aggregate-to-view", kReading, "",
     "bindings configmaps endpoints events limitranges namespaces namespaces/status persistentvolumeclaims "
     "persistentvolumeclaims/status pods pods/log pods/status replicationcontrollers replicationcontrollers/scale "
     "replicationcontrollers/status resourcequotas resourcequotas/status serviceaccounts services services/status"},
    {"", kReading, "apps",
     "controllerrevisions daemonsets daemonsets/status deployments deployments/scale deployments/status replicasets "
     "replicasets/scale replicasets/status statefulsets statefulsets/scale statefulsets/status"},
    {"", kReading, "autoscaling", "horizontalpodautoscalers horizontalpodautoscalers/status"},
    {"", kReading, "batch", "cronjobs cronjobs/status jobs jobs/status"},
    {"", kReading, "discovery.k8s.io", "endpointslices"},
    {"", kReading, "networking.k8s.io", "ingresses ingresses/status networkpolicies"},
    {"", kReading, "policy", "poddisruptionbudgets poddisruptionbudgets/status"},
    {"", kReading, "resource.k8s.io", "resourceclaims resourceclaims/status resourceclaimtemplates"},

    {"system:aggregate-to-edit", kEverything, "",
     "pods/attach pods/exec pods/portforward pods/proxy secrets services/proxy"},
    {"", kWriting, "",
     "configmaps events persistentvolumeclaims pods replicationcontrollers replicationcontrollers/scale "
     "serviceaccounts services"},
    {"", "create", "", "pods/eviction serviceaccounts/token"},
    {"", "impersonate", "", "serviceaccounts"},
    {"", kWriting, "apps",
     "daemonsets deployments deployments/scale replicasets replicasets/scale statefulsets statefulsets/scale"},
    {"", kWriting, "autoscaling", "horizontalpodautoscalers"},
    {"", kWriting, "batch", "cronjobs jobs"},
    {"", kEverything, "coordination.k8s.io", "leases"},
    {"", kWriting, "networking.k8s.io", "ingresses networkpolicies"},
    {"", kWriting, "policy", "poddisruptionbudgets"},
    {"", kWriting, "resource.k8s.io", "resourceclaims resourceclaimtemplates"},

    {"system:aggregate-to-admin", "create", "authorization.k8s.io", "localsubjectaccessreviews"},
    {"", kEverything, kRbac, "rolebindings roles"},

    {"system:auth-delegator", "create", "authentication.k8s.io", "tokenreviews"},
    {"", "create", "authorization.k8s.io", "subjectaccessreviews"},
    {kAuthenticationReader, kReading, "", "configmaps", "extension-apiserver-authentication"},

    {"system:discovery", "get", "",
     "/api /api/* /apis /apis/* /healthz /livez /openapi /openapi/* /readyz /version /version/"},
    {"system:public-info-viewer", "get", "", "/healthz /livez /readyz /version /version/"},
    {"system:service-account-issuer-discovery", "get", "",
     "/.well-known/openid-configuration /.well-known/openid-configuration/ /openid/v1/jwks /openid/v1/jwks/"},
    {"system:monitoring", "get", "", "/healthz /healthz/* /livez /livez/* /metrics /metrics/slis /readyz /readyz/*"},
    {"", "get", "", "nodes/metrics"},

    {"system:certificates.k8s.io:certificatesigningrequests:nodeclient", "create", kCertificates,
     "certificatesigningrequests/nodeclient"},
    {"system:certificates.k8s.io:certificatesigningrequests:selfnodeclient", "create", kCertificates,
     "certificatesigningrequests/selfnodeclient"},
    {"system:certificates.k8s.io:kube-apiserver-client-approver", "approve", kCertificates, "signers",
     "kubernetes.io/kube-apiserver-client"},
    {"system:certificates.k8s.io:kube-apiserver-client-kubelet-approver", "approve", kCertificates, "signers",
     "kubernetes.io/kube-apiserver-client-kubelet"},
    {"system:certificates.k8s.io:kubelet-serving-approver", "approve", kCertificates, "signers",
     "kubernetes.io/kubelet-serving"},
    {"system:node-bootstrapper", "create get list watch", kCertificates, "certificatesigningrequests"},

    {"system:heapster", kReading, "", "events namespaces nodes pods"},
    {"system:kube-aggregator", kReading, "", "endpoints services"},
    {"system:kube-dns", "list watch", "", "endpoints services"},
    {"system:kubelet-api-admin", "get list proxy watch", "", "nodes"},
    {"", "*", "", "nodes/configz nodes/healthz nodes/log nodes/metrics nodes/pods nodes/proxy nodes/stats"},

    {"system:node-problem-detector", "get", "", "nodes"},
    {"", "patch", "", "nodes/status"},
    {"", kReporting, " events.k8s.io", "events"},

    {"system:node-proxier", "list watch", "", "endpoints services"},
    {"", kReading, "", "nodes"},
    {"", kReporting, " events.k8s.io", "events"},
    {"", "list watch", "networking.k8s.io", "servicecidrs"},
    {"", "list watch", "discovery.k8s.io", "endpointslices"},

    {"system:persistent-volume-provisioner", "create delete get list watch", "", "persistentvolumes"},
    {"", "get list update watch", "", "persistentvolumeclaims"},
    {"", kReading, "storage.k8s.io", "storageclasses"},
    {"", "watch", "", "events"},
    {"", kReporting, " events.k8s.io", "events"},

    {"system:volume-scheduler", kEditing, "", "persistentvolumeclaims persistentvolumes"},
    {"", kReading, "storage.k8s.io", "storageclasses"},

    {"system:kube-scheduler", kReporting, " events.k8s.io", "events"},
    {"", "create", "coordination.k8s.io", "leases"},
    {"", "get list update watch", "coordination.k8s.io", "leases", "kube-scheduler"},
    {"", kReading, "", "namespaces nodes persistentvolumeclaims persistentvolumes replicationcontrollers services"},
    {"", "delete get list watch", "", "pods"},
    {"", "create", "", "bindings pods/binding"},
    {"", "patch update", "", "pods/status"},
    {"", "update", "", "pods/finalizers"},
    {"", kReading, "apps", "replicasets statefulsets"},
    {"", kReading, "policy", "poddisruptionbudgets"},
    {"", "create", "authentication.k8s.io", "tokenreviews"},
    {"", "create", "authorization.k8s.io", "subjectaccessreviews"},
    {"", kReading, "storage.k8s.io", "csidrivers csinodes csistoragecapacities volumeattachments"},
    {"", kReading, "resource.k8s.io", "deviceclasses devicetaintrules resourceslices"},
    {"", kEditing, "resource.k8s.io", "resourceclaims resourceclaims/status"},
    {"", "create delete", "resource.k8s.io", "resourceclaims"},
};

/// Each binding has the name of its role.
struct DefaultBinding {
  std::string_view role;
  std::string_view subject_kind;
  std::string_view subjects;
};

constexpr DefaultBinding kDefaultBindings[] = {
    {"system:discovery", "Group", "system:authenticated"},
    {"system:public-info-viewer", "Group", "system:authenticated system:unauthenticated"},
    {"system:service-account-issuer-discovery", "Group", "system:serviceaccounts"},
    {"system:monitoring", "Group", "system:monitoring"},
    {"system:node-proxier", "User", "system:kube-proxy"},
    {"system:kube-scheduler", "User", "system:kube-scheduler"},
    {"system:volume-scheduler", "User", "system:kube-scheduler"},
};

Json words_of(std::string_view text) { return text.empty() ? Json::list({""}) : Json::list_from(split(text, ' ')); }

Json rule_of(const DefaultGrant& grant) {
  Json rule = Json::map({{"verbs", words_of(grant.verbs)}});
  if (grant.resources.starts_with('/')) return rule.set("nonResourceURLs", words_of(grant.resources));
  if (!grant.name.empty()) rule.set("resourceNames", words_of(grant.name));
  return rule.set("apiGroups", words_of(grant.group)).set("resources", words_of(grant.resources));
}

Json default_rbac_object(std::string_view kind, std::string_view name) {
  Json object = Json::map({{"apiVersion", std::string(kRbac) + "/v1"}, {"kind", kind}});
  object.set_at({"metadata", "name"}, name)
      .set_at({"metadata", "labels", "kubernetes.io/bootstrapping"}, "rbac-defaults");
  return object.set_at({"metadata", "annotations", "rbac.authorization.kubernetes.io/autoupdate"}, "true");
}

/// Each of these roles gathers its own part and the role before it.
void add_user_facing_roles(std::map<std::string, Json>& roles) {
  std::vector<std::string> parts;
  for (const std::string name : {"view", "edit", "admin"}) {
    const std::string label = std::string(kRbac) + "/aggregate-to-" + name;
    Json role = default_rbac_object("ClusterRole", name);
    role.edit_at({"aggregationRule", "clusterRoleSelectors"}).push(Json().set_at({"matchLabels", label}, "true"));
    parts.push_back("system:aggregate-to-" + name);
    for (const std::string& part : parts) {
      for (const Json& rule : roles.at(part).set_at({"metadata", "labels", label}, "true")["rules"].items())
        role.edit("rules").push(rule);
    }
    roles[name] = role;
    parts = {name};
  }
}

}  // namespace

std::vector<Json> default_roles_and_bindings() {
  std::map<std::string, Json> roles;
  std::string current;
  for (const DefaultGrant& grant : kDefaultGrants) {
    if (!grant.role.empty()) {
      current = grant.role;
      roles[current] = default_rbac_object("ClusterRole", current);
    }
    roles[current].edit("rules").push(rule_of(grant));
  }
  roles.at(std::string(kAuthenticationReader)).set("kind", "Role").set_at({"metadata", "namespace"}, "kube-system");
  add_user_facing_roles(roles);

  std::vector<Json> objects;
  objects.reserve(roles.size() + std::size(kDefaultBindings));
  for (auto& [name, role] : roles) objects.push_back(std::move(role));
  for (const auto& [role, subject_kind, subjects] : kDefaultBindings) {
    Json& binding = objects.emplace_back(default_rbac_object("ClusterRoleBinding", role));
    binding.set("roleRef", Json::map({{"apiGroup", kRbac}, {"kind", "ClusterRole"}, {"name", role}}));
    for (const std::string& name : split(subjects, ' '))
      binding.edit("subjects").push(Json::map({{"apiGroup", kRbac}, {"kind", subject_kind}, {"name", name}}));
  }
  return objects;
}

}  // namespace fauxlet::fakes::apiserver
