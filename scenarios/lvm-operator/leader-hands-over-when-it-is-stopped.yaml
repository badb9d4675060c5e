apiVersion: fauxlet/v1
kind: Scenario
description: >
  With --leader-elect, an operator that is told to stop gives its Lease back, so the next need not wait for it to run out.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - {install: lvm-operator, args: [--leader-elect]}
  - expect: {container: {name: manager, log: {$contains: leading as}}}
  - delete: {kind: Pod, labels: {app: lvm-operator}}
  - {expect: {object: {kind: Lease, metadata: {name: lvm-operator}, spec: {leaseTransitions: 1}}}, within: 8s}
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
