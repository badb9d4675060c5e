apiVersion: fauxlet/v1
kind: Scenario
description: >
  Adding a class with no selector removes the DaemonSets' affinity, and the pods spread to every node.
cluster:
  nodes:
    - {name: n1, labels: {disks: fast}, disks: [{name: sdb}]}
    - {name: n2, labels: {disks: slow}, disks: [{name: sdb}]}
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses:
          - &fast
            name: fast
            nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: In, values: [fast]}]}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: {daemonSet: {name: topolvm-node, nodes: [n1]}}
  - patch:
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses: [*fast, {name: any}]
  - expect: {object: {kind: DaemonSet, spec: {template: {spec: {affinity: null}}}}}
    count: 2
  - expect: {daemonSet: {name: topolvm-node, nodes: [n1, n2], ready: 2}}
