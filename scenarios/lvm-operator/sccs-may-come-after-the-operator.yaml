apiVersion: fauxlet/v1
kind: Scenario
description: >
  When admission begins on a cluster where the operator already runs, the first refused pod makes it create its SCCs.
cluster:
  nodes: [{name: n1, disks: [{name: sdb}]}]
steps:
  - install: lvm-operator
  - apply: manifests/one-class.yaml
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
  - install: openshift-scc
  - delete: {kind: Pod, labels: {app: topolvm-node}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: topolvm-node}, annotations: {openshift.io/scc: odf-lvm-topolvm-node}}}
  - delete: {kind: Pod, labels: {app: vg-manager}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: vg-manager}, annotations: {openshift.io/scc: odf-lvm-vgmanager}}}
  - delete: {kind: Pod, labels: {app: lvm-operator}}
  - expect:
      object: {kind: Pod, metadata: {labels: {app: lvm-operator}, annotations: {openshift.io/scc: restricted}}}
  - expect: {object: {kind: LVMCluster, status: {ready: true}}}
