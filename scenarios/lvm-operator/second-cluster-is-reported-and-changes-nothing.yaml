apiVersion: fauxlet/v1
kind: Scenario
description: >
  On plain Kubernetes the pods run with no SCC. A second LVMCluster is reported and changes nothing, and deleting it
  takes nothing away, even if it is a copy with the finalizer.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
always:
  - {object: {kind: DaemonSet, metadata: {generation: {$not: 1}}}, count: 0}
  - {object: {kind: StorageClass, metadata: {name: topolvm-other}}, count: 0}
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - expect: {object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: null}}}
  - apply:
      apiVersion: lvm.topolvm.io/v1alpha1
      kind: LVMCluster
      metadata: {name: second, finalizers: [lvmcluster.topolvm.io]}
      spec: {deviceClasses: [{name: other}], tolerations: [{operator: Exists}]}
  - expect: {object: {kind: LVMCluster, status: {ready: false, conditions: [{reason: MultipleClusters}]}}}
    count: 2
  - delete: lvmcluster/second
  - expect: {daemonSet: {name: topolvm-node, nodes: [n1]}}
    for: 1m
  - expect: {object: {kind: LVMCluster}}
    count: 1
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
