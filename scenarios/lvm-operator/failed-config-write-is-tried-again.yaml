apiVersion: fauxlet/v1
kind: Scenario
description: >
  While lvmd.yaml cannot be written the group is not reported as ready, and no half of the file appears.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - fault: {write: /etc/topolvm, error: no space left on device}
  - apply: manifests/one-class.yaml
  - expect: {container: {name: vg-manager, log: {$contains: no space left on device}}}
  - expect: {file: {path: {$contains: lvmd.yaml}}}
    count: 0
  - expect: {object: {kind: LVMVolumeGroupNodeStatus, spec: {nodeStatus: [{status: Ready}]}}}
    count: 0
  - fault: {write: /etc/topolvm, clear: true}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
