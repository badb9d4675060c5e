apiVersion: fauxlet/v1
kind: Scenario
description: >
  The SCCs and the StorageClass stay until the last pod is gone. The volume group and lvmd.yaml stay for good, and
  serve the next LVMCluster.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - patch:
      kind: DaemonSet
      metadata: {name: topolvm-node, namespace: lvm-operator-system, finalizers: [example.com/hold]}
  - delete: lvmcluster/lvm-operator-system/main
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: Deleting, message: waiting for DaemonSet topolvm-node to go}]
  - expect: {object: {kind: CSIDriver}}
    count: 0
  - expect: {object: {kind: LVMVolumeGroup}}
    count: 0
  - expect: {container: {labels: {app: topolvm-node}}}
    count: 0
  - expect: {object: {kind: SecurityContextConstraints, metadata: {name: {$contains: odf-lvm}}}}
    count: 2
    for: 1m
  - expect: {object: {kind: StorageClass}}
    count: 1
  - patch:
      kind: DaemonSet
      metadata: {name: topolvm-node, namespace: lvm-operator-system, finalizers: null}
  - expect: {object: {kind: LVMCluster}}
    count: 0
  - expect: {container: {name: vg-manager}}
    count: 0
  - expect: {object: {kind: LVMVolumeGroupNodeStatus}}
    count: 0
  - expect: {object: {kind: StorageClass}}
    count: 0
  - expect: {file: {node: n1, path: /etc/topolvm/lvmd.yaml}}
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
