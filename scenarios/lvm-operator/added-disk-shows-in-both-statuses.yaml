apiVersion: fauxlet/v1
kind: Scenario
description: >
  A blank disk that is plugged in later extends the group, which the node's and the cluster's status show, also after
  a reboot. Disks in use are left alone.
cluster:
  nodes:
    - name: n1
      disks: [{name: sdb, size: 1Ti}, {name: sdx, filesystem: xfs}, {name: sdy, readOnly: true}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - node: {name: n1, disks: [{name: sdc}]}
  - expect: &node
      object:
        kind: LVMVolumeGroupNodeStatus
        metadata: {name: n1}
        spec: {nodeStatus: [{name: vg1, status: Ready, devices: [/dev/sdb, /dev/sdc]}]}
  - expect:
      object:
        kind: LVMCluster
        status: {deviceClassStatuses: [{name: vg1, nodeStatus: [{node: n1, devices: [/dev/sdb, /dev/sdc]}]}]}
  - restart: node/n1
  - {expect: *node, for: 2m}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
