apiVersion: fauxlet/v1
kind: Scenario
description: >
  An SCC that is already gone does not end the deletion, and an error is reported and tried again.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: openshift-scc
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - fault: {api: lvm-operator, verb: delete, resource: securitycontextconstraints, error: etcd is down}
  - delete: lvmcluster/lvm-operator-system/main
  - expect:
      object:
        kind: LVMCluster
        status:
          ready: false
          conditions: [{reason: ReconcileFailed, message: {$contains: etcd is down}}]
  - delete: scc/odf-lvm-topolvm-node
  - expect: {object: {kind: LVMCluster}}
    for: 1m
  - fault: {api: lvm-operator, clear: true}
  - expect: {object: {kind: LVMCluster}}
    count: 0
  - expect: {object: {kind: SecurityContextConstraints, metadata: {name: {$contains: odf-lvm}}}}
    count: 0
