apiVersion: fauxlet/v1
kind: Scenario
description: >
  Of two usable SCCs the one that permits less admits the pod, until the other has a higher priority.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - {install: lvm-operator, args: [--manage-sccs=false]}
  - apply: manifests/custom-scc.yaml
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      groups: ["system:serviceaccounts:lvm-operator-system"]
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: privileged}
      users: ["system:serviceaccount:lvm-operator-system:topolvm-node"]
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: custom}}}
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: privileged}
      priority: 1
  - wait: 1s
  - delete: {kind: Pod, labels: {app: topolvm-node}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: privileged}}}
