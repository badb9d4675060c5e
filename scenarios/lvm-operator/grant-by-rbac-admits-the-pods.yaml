apiVersion: fauxlet/v1
kind: Scenario
description: >
  Once a custom SCC is granted by a Role with the verb use, the refused pods appear under it with no edit to the
  DaemonSet.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - apply: manifests/one-class.yaml
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: PodsRefused}]
  - apply:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: use-custom, namespace: lvm-operator-system}
        rules:
          - apiGroups: [security.openshift.io]
            resources: [securitycontextconstraints]
            resourceNames: [custom]
            verbs: [use]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: use-custom, namespace: lvm-operator-system}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: use-custom}
        subjects: [{kind: ServiceAccount, name: topolvm-node}, {kind: ServiceAccount, name: vg-manager}]
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: custom}}}
  - expect: {object: {kind: DaemonSet, metadata: {name: topolvm-node, generation: 1}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
