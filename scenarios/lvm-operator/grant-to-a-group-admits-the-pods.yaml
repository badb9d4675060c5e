apiVersion: fauxlet/v1
kind: Scenario
description: >
  Once a custom SCC is granted to the namespace's service accounts as a group, the refused pods appear under it with
  no edit to the DaemonSet.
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
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      groups: ["system:serviceaccounts:lvm-operator-system"]
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: custom}}}
  - expect: {object: {kind: DaemonSet, metadata: {name: topolvm-node, generation: 1}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
