#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fakes/apiserver/backend.hpp"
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
- metadata: {name: "system:auth-delegator"}
  rules:
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
ClusterRoleBinding:
- metadata: {name: cluster-admin}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:masters"}]
- metadata: {name: "system:basic-user"}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:basic-user"}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}]
)";

struct SystemObject {
  kube::Resource resource;
  Json object;
};

std::vector<SystemObject> read_system_objects() {
  std::vector<SystemObject> objects;
  const Json by_kind = *parse_yaml(kSystemObjects);
  for (const Served& served : builtin_resources(Features().minor_version())) {
    for (Json object : by_kind[served.resource.kind].items()) {
      object.set("apiVersion", served.resource.api_version()).set("kind", served.resource.kind);
      objects.push_back({served.resource, std::move(object)});
    }
  }
  return objects;
}

}  // namespace

void bootstrap(Backend& backend) {
  thread_local const std::vector<SystemObject> kObjects = read_system_objects();
  Executor& executor = backend.platform.executor();
  const Json now = format_time(executor.now());
  for (const auto& [resource, pattern] : kObjects) {
    Json object = pattern;
    object.edit("metadata").set("uid", executor.random().uuid()).set("creationTimestamp", now);
    backend.store.put(resource, {kube::Object(std::move(object)), {}});
  }
}

}  // namespace fauxlet::fakes::apiserver
