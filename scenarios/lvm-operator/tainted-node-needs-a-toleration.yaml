apiVersion: fauxlet/v1
kind: Scenario
description: >
  The pods tolerate exactly what the LVMCluster does, so topolvm-node never runs where vg-manager cannot.
cluster:
  nodes:
    - {name: n1}
    - {name: n2, disks: [{name: sdb}], taints: [{key: storage, effect: NoSchedule}]}
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses:
          - name: vg1
            nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [n2]}]}]}
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: NoNodes}]
  - expect: {daemonSet: {nodes: []}}
    count: 2
    for: 10s
  - patch:
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        tolerations: [{key: storage, operator: Exists}]
  - expect: {daemonSet: {nodes: [n2]}}
    count: 2
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
