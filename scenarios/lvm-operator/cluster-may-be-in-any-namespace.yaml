apiVersion: fauxlet/v1
kind: Scenario
description: >
  What an LVMCluster in another namespace stands for goes into the operator's, with no owner that the garbage
  collector would miss, and is deleted with it.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: main}
      spec: {deviceClasses: [{name: vg1}]}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: {object: {kind: DaemonSet, metadata: {namespace: lvm-operator-system, ownerReferences: null}}}
    count: 2
  - delete: lvmcluster/main
  - expect: {object: {kind: LVMCluster}}
    count: 0
  - expect: {object: {kind: DaemonSet}}
    count: 0
