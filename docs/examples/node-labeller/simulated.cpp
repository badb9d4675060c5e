// This is a fauxlet whose scenarios can install the controller.
#include "fauxlet/simulation.hpp"
#include "node_labeller.hpp"

constexpr std::string_view kManifests = R"(
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: node-labeller}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch, patch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: node-labeller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: node-labeller}
subjects: [{kind: ServiceAccount, name: default, namespace: default}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: node-labeller}
spec:
  selector: {matchLabels: {app: node-labeller}}
  template:
    metadata: {labels: {app: node-labeller}}
    spec: {containers: [{name: main, image: "example.com/node-labeller:1"}]}
)";

int main(int argc, char** argv) {
  const fauxlet::System labeller{.name = "node-labeller",
                                 .manifests = kManifests,
                                 .builtins = {{"node-labeller", "example.com/node-labeller:*", label_nodes}}};
  return fauxlet::run_command_line(argc, argv, {labeller});
}
