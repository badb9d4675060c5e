apiVersion: fauxlet/v1
kind: Scenario
description: >
  The selectors of two classes are ORed for the pods, and each node's file has only the class that selects it.
cluster:
  nodes:
    - {name: n1, labels: {disks: fast}, disks: [{name: sdb}]}
    - {name: n2, labels: {disks: slow}, disks: [{name: sdb}]}
    - {name: n3, disks: [{name: sdb}]}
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
          - name: b
            nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: In, values: [slow]}]}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: {daemonSet: {name: topolvm-node, nodes: [n1, n2]}}
  - expect: {daemonSet: {name: vg-manager, nodes: [n1, n2]}}
  - expect:
      file:
        node: n1
        path: /etc/topolvm/lvmd.yaml
        data: {socket-name: /run/lvmd/lvmd.sock, device-classes: [{name: a, volume-group: a, default: true}]}
  - expect: {file: {node: n2, path: /etc/topolvm/lvmd.yaml, data: {device-classes: [{name: b, default: true}]}}}
  - name: a node that is no longer selected leaves the status
    patch: {kind: Node, metadata: {name: n2, labels: {disks: null}}}
  - expect: {daemonSet: {name: topolvm-node, nodes: [n1]}}
  - expect:
      object:
        kind: LVMCluster
        status: {deviceClassStatuses: [{name: a, nodeStatus: [{node: n1}]}, {name: b, nodeStatus: []}]}
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, metadata: {name: n2}}}
    count: 0
