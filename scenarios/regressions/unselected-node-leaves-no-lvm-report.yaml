apiVersion: fauxlet/v1
kind: Scenario
description: >
  When no class selects a node any more, its vg-manager may be stopped before it hears of that. The operator deletes
  the node's report, so that it does not say Ready for ever.
seed: 102
cluster:
  nodes: [{name: n1, labels: {disks: fast}, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses:
          - name: a
            nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: In, values: [fast]}]}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - fault: {watch: lvm-operator, resource: nodes, delay: 20s, times: 2}
  - patch: {kind: Node, metadata: {name: n1, labels: {disks: null}}}
  - expect: {daemonSet: {name: vg-manager, nodes: []}}
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, spec: {nodeStatus: [{name: a}]}}}
    count: 0
