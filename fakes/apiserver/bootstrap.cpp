#include "fakes/apiserver/bootstrap.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/kinds/kinds.hpp"
#include "fakes/apiserver/rbac/default_roles.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/core/yaml.hpp"

namespace fauxlet::fakes::apiserver {

namespace {

/// As they are stored, defaults and all.
constexpr std::string_view kSystemObjects = R"(
Namespace:
- &namespace
  metadata: {name: default, labels: {kubernetes.io/metadata.name: default}}
  spec: {finalizers: [kubernetes]}
  status: {phase: Active}
- {<<: *namespace, metadata: {name: kube-system, labels: {kubernetes.io/metadata.name: kube-system}}}
- {<<: *namespace, metadata: {name: kube-public, labels: {kubernetes.io/metadata.name: kube-public}}}
- {<<: *namespace, metadata: {name: kube-node-lease, labels: {kubernetes.io/metadata.name: kube-node-lease}}}
PriorityClass:
- {metadata: {name: system-node-critical, generation: 1}, value: 2000001000, preemptionPolicy: PreemptLowerPriority}
- {metadata: {name: system-cluster-critical, generation: 1}, value: 2000000000, preemptionPolicy: PreemptLowerPriority}
Service:
- metadata: {name: kubernetes, namespace: default, labels: {component: apiserver, provider: kubernetes}}
  spec: {type: ClusterIP, clusterIP: 10.96.0.1, clusterIPs: [10.96.0.1], ipFamilies: [IPv4],
    ipFamilyPolicy: SingleStack, internalTrafficPolicy: Cluster, sessionAffinity: None,
    ports: [{name: https, port: 443, protocol: TCP, targetPort: 6443}]}
  status: {loadBalancer: {}}
ClusterRole:
- metadata: {name: cluster-admin}
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}, {nonResourceURLs: ["*"], verbs: ["*"]}]
- metadata: {name: "system:basic-user"}
  rules:
  - {apiGroups: [authorization.k8s.io], resources: [selfsubjectaccessreviews, selfsubjectrulesreviews], verbs: [create]}
  - {apiGroups: [authentication.k8s.io], resources: [selfsubjectreviews], verbs: [create]}
ClusterRoleBinding:
- metadata: {name: cluster-admin}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:masters"}]
- metadata: {name: "system:basic-user"}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:basic-user"}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]
)";

constexpr std::string_view kStandingObjects = R"(
ComponentStatus:
- {metadata: {name: controller-manager}, conditions: &healthy [{type: Healthy, status: "True", message: ok}]}
- {metadata: {name: etcd-0}, conditions: *healthy}
- {metadata: {name: scheduler}, conditions: *healthy}
PriorityLevelConfiguration:
- metadata: {name: exempt, generation: 1}
  spec: {type: Exempt, exempt: {lendablePercent: 0, nominalConcurrencyShares: 0}}
  status: {}
- metadata: {name: catch-all, generation: 1}
  spec: {type: Limited, limited: {lendablePercent: 0, nominalConcurrencyShares: 5, limitResponse: {type: Reject}}}
  status: {}
)";

const kube::Resource kServiceRanges{"networking.k8s.io", "v1", "servicecidrs", "ServiceCIDR", false};
const kube::Resource kApiServices{"apiregistration.k8s.io", "v1", "apiservices", "APIService", false};
constexpr std::string_view kRolesGroup = "rbac.authorization.k8s.io";

struct SystemObject {
  kube::Resource resource;
  Json object;
};

std::vector<SystemObject> with_resources(const Json& by_kind) {
  std::vector<SystemObject> objects;
  for (const Served& served : builtin_resources(Features().minor_version())) {
    for (Json object : by_kind[served.resource.kind].items()) {
      object.set("apiVersion", served.resource.api_version()).set("kind", served.resource.kind);
      objects.push_back({served.resource, std::move(object)});
    }
  }
  return objects;
}

std::vector<SystemObject> read_standing_objects() {
  Json by_kind = *parse_yaml(kStandingObjects);
  for (const Json& object : default_roles_and_bindings()) by_kind.edit(object["kind"].str()).push(object);
  return with_resources(by_kind);
}

void store_system_objects(Backend& backend, const std::vector<SystemObject>& objects) {
  Executor& executor = backend.platform.executor();
  const Json now = format_time(executor.now());
  for (const auto& [resource, pattern] : objects) {
    kube::Object object(pattern);
    if (backend.store.find(resource, object.key())) continue;
    object.edit().edit("metadata").set("uid", executor.random().uuid()).set("creationTimestamp", now);
    backend.store.put(resource, {std::move(object), {}});
  }
}

/// An APIService for each built-in version, and the ServiceCIDR of the Services.
std::vector<SystemObject> descriptions_of_server(const Backend& backend) {
  const Time now = backend.platform.executor().now();
  std::vector<SystemObject> objects;
  for (const ServedPointer& served : backend.catalog.all()) {
    const kube::Resource& resource = served->resource;
    const std::string name = resource.version + "." + resource.group;
    if (served->custom || resource == kApiServices ||
        (!objects.empty() && objects.back().object["metadata"]["name"] == name))
      continue;
    Json api = kube::Object(kApiServices, {"", name}).json();
    api.set_at({"metadata", "labels", "kube-aggregator.kubernetes.io/automanaged"}, "onstart");
    api.set("spec",
            Json::map({{"version", resource.version}, {"groupPriorityMinimum", 17'000}, {"versionPriority", 15}}));
    if (!resource.group.empty()) api.set_at({"spec", "group"}, resource.group);
    mark_as_local_api(api, now);
    objects.push_back({kApiServices, std::move(api)});
  }
  Json range = kube::Object(kServiceRanges, {"", "kubernetes"}).json();
  range.set_at({"spec", "cidrs"}, Json::list({backend.settings.service_range.str()}));
  const Json ready = Json::map(
      {{"type", "Ready"}, {"status", "True"}, {"reason", ""}, {"message", "Kubernetes default Service CIDR is ready"}});
  kube::set_condition(range.edit("status"), ready, now);
  objects.push_back({kServiceRanges, std::move(range)});
  return objects;
}

bool may_name_default_role(const Json& name) {
  return name.str().starts_with("system:") || name == "view" || name == "edit" || name == "admin" ||
         name == "extension-apiserver-authentication-reader";
}

}  // namespace

void bootstrap(Backend& backend) {
  thread_local const std::vector<SystemObject> kObjects = with_resources(*parse_yaml(kSystemObjects));
  store_system_objects(backend, kObjects);
  if (backend.platform.outside() != nullptr) provide_standing_objects(backend);
}

void follow_service_range(Backend& backend) {
  provide_standing_objects(backend);
  const IpRange& range = backend.settings.service_range;
  kube::Object service = backend.store.find(kube::kServices, {"default", "kubernetes"});
  service.edit().edit("spec").set("clusterIP", range.at(1).str()).set("clusterIPs", Json::list({range.at(1).str()}));
  backend.store.put(kube::kServices, {service, {}});
  kube::Object described = backend.store.find(kServiceRanges, {"", "kubernetes"});
  described.edit().set_at({"spec", "cidrs"}, Json::list({range.str()}));
  backend.store.put(kServiceRanges, {described, {}});
}

bool has_standing_objects(const kube::Resource& resource) {
  return resource.group == kRolesGroup || resource == kApiServices || resource == kServiceRanges ||
         resource.plural == "prioritylevelconfigurations" || resource.plural == "componentstatuses";
}

bool needs_standing_objects(const kube::Request& request, const kube::User& user) {
  // The controller manager watches every resource, and learns of these objects whenever they come.
  if (!has_standing_objects(request.resource) || user.name == "system:kube-controller-manager") return false;
  const Json& metadata = request.body["metadata"];
  const bool is_about_all = request.key.name.empty() && request.verb != kube::Verb::Create;
  const auto joins_default_role = [](const Json::Member& label) { return label.key.starts_with(kRolesGroup); };
  return request.resource.group != kRolesGroup || is_about_all || request.body.is_list() ||
         may_name_default_role(request.key.name) || may_name_default_role(metadata["name"]) ||
         may_name_default_role(request.body["roleRef"]["name"]) || request.body.has("aggregationRule") ||
         std::ranges::any_of(metadata["labels"].members(), joins_default_role);
}

void provide_standing_objects(Backend& backend) {
  if (std::exchange(backend.has_standing_objects, true)) return;
  thread_local const std::vector<SystemObject> kObjects = read_standing_objects();
  store_system_objects(backend, kObjects);
  store_system_objects(backend, descriptions_of_server(backend));
}

}  // namespace fauxlet::fakes::apiserver
