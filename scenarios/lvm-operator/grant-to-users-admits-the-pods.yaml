apiVersion: fauxlet/v1
kind: Scenario
description: >
  Once a custom SCC is granted to the service accounts by name, the refused pods appear under it with no edit to the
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
  - patch:
      kind: SecurityContextConstraints
      metadata: {name: custom}
      users:
        - system:serviceaccount:lvm-operator-system:topolvm-node
        - system:serviceaccount:lvm-operator-system:vg-manager
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: custom}}}
  - expect: {object: {kind: DaemonSet, metadata: {name: topolvm-node, generation: 1}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
