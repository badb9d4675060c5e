apiVersion: fauxlet/v1
kind: Scenario
description: >
  A second class takes the node's next disk and joins the file, and the first stays the only default. Removing it
  removes its objects but leaves the node alone.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - patch:
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses: [{name: vg1}, {name: extra}]
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: NoDisks, message: no node has a disk for device class extra}]
  - node: {name: n1, disks: [{name: sdc}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: &both
      file:
        path: /etc/topolvm/lvmd.yaml
        data: {device-classes: [{name: vg1, default: true}, {name: extra, default: false}]}
  - patch:
      kind: LVMCluster
      metadata: {name: main, namespace: lvm-operator-system}
      spec:
        deviceClasses: [{name: vg1}]
  - expect: {object: {kind: StorageClass, metadata: {name: topolvm-extra}}}
    count: 0
  - expect: {object: {kind: LVMVolumeGroup}}
    count: 1
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, spec: {nodeStatus: [{name: vg1}]}}}
  - expect: *both
