apiVersion: fauxlet/v1
kind: Scenario
description: >
  A disk that cannot be written fails a new group and degrades an existing one, until it is replaced.
cluster:
  nodes:
    - {name: n1, disks: [{name: sdb, failing: true}]}
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect:
      object:
        kind: LVMVolumeGroupNodeStatus
        spec: {nodeStatus: [{status: Failed, reason: VGCreationFailed, message: {$contains: /dev/sdb}}]}
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: VolumeGroupNotReady, message: volume group vg1 is Failed on node n1}]
  - expect: {file: {path: /etc/topolvm/lvmd.yaml}}
    count: 0
  - node: {name: n1, disks: [{name: sdb}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - node: {name: n1, disks: [{name: sdc, failing: true}]}
  - expect:
      object:
        kind: LVMVolumeGroupNodeStatus
        spec: {nodeStatus: [{status: Degraded, reason: VGExtendFailed, devices: [/dev/sdb]}]}
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: VolumeGroupNotReady}]
